use bronca_member::{EpochLosses, WeighedTerm};
use bronca_report::{Evaluation, Report, SearchRecord};
use bronca_task::{Labels, Task};

use crate::example::{evaluation, evaluation_of, system, text};

pub fn html(evaluation: &Evaluation) -> String {
    Report::new(evaluation).unwrap().html().unwrap()
}

fn feature(term: &str, weight: f32) -> WeighedTerm {
    WeighedTerm { term: term.into(), family: "words", weights: vec![weight] }
}

#[test]
fn markup_from_any_source_stays_text() {
    let markup = |source: &str| format!("\"><script>{source}</script>");
    let mut evaluation = evaluation();
    evaluation.rows[0].text = markup("post");
    evaluation.rows[0].id = markup("id");
    evaluation.systems[0].name = markup("name");
    evaluation.systems[0].recipe = markup("recipe");
    evaluation.systems[0].evidence.terms =
        vec![WeighedTerm { family: markup("family").leak(), ..feature(&markup("term"), 1.0) }];
    let winner = vec![(markup("key"), markup("value"))];
    evaluation.systems[0].searches = vec![SearchRecord { winner, ..SearchRecord::default() }];
    evaluation.run.split = markup("split");
    evaluation.run.source = markup("file");
    evaluation.run.inputs.insert(markup("input"), String::new());
    let mut labels = Labels::new(&Task::classes([markup("class"), "other".into()]).unwrap());
    (0..4).for_each(|row| labels.push_class(Some(row % 2)));
    let page = html(&evaluation) + &html(&evaluation_of(labels));
    assert!(!page.contains("<script"));
    for source in "post id name recipe term family key value split file input class".split(' ') {
        assert!(page.contains(&format!("&lt;script&gt;{source}")), "{source}");
    }
}

#[test]
fn the_page_fetches_nothing_and_says_how_to_repeat_the_run() {
    let page = html(&evaluation()).replace("xmlns=\"http://www.w3.org/2000/svg\"", "");
    for reference in ["http:", "https:", "src=", "url(", "<link", "@import"] {
        assert!(!page.contains(reference), "{reference}");
    }
    for fact in ["8675", "9.8.7", "c0ffee", "5-fold cross-validation", "the recipe of strong"] {
        assert!(page.contains(fact), "{fact}");
    }
}

#[test]
fn the_most_confident_mistakes_come_first_and_a_duplicate_only_once() {
    let mut evaluation = evaluation();
    evaluation.rows[2].group = 1;
    evaluation.systems.truncate(1);
    let page = html(&evaluation);
    let (_, own_section) = page.split_once("<section id=\"system-1\"").unwrap();
    let place = |row: usize| own_section.find(&text(row));
    let mut shown: Vec<usize> = (0..100).filter(|&row| place(row).is_some()).collect();
    shown.sort_by_key(|&row| place(row));
    assert_eq!(shown, [1, 3, 5, 6, 7, 0, 4, 8, 12, 16]);
}

#[test]
fn the_strongest_features_of_each_sign_are_shown() {
    let mut evaluation = evaluation();
    let term = |n: i32| text((n + 200) as usize).replace(' ', "-");
    evaluation.systems[0].evidence.terms = (-50..50).map(|n| feature(&term(n), n as f32)).collect();
    let page = html(&evaluation);
    let shown: Vec<i32> = (-50..50).filter(|&n| page.contains(&term(n))).collect();
    assert_eq!(shown, (-50..-38).chain(38..50).collect::<Vec<_>>());
}

#[test]
fn epochs_and_trials_get_a_plot_when_there_is_something_to_draw() {
    let plots = |losses: &[f64], trials: &[Option<f64>]| {
        let mut evaluation = evaluation();
        let epoch = |&loss| EpochLosses { training: loss, validation: loss };
        evaluation.systems[0].evidence.epochs = losses.iter().map(epoch).collect();
        evaluation.systems[0].searches =
            vec![SearchRecord { trials: trials.to_vec(), ..SearchRecord::default() }];
        html(&evaluation).matches("<svg").count()
    };
    let always = plots(&[], &[]);
    assert_eq!(plots(&[f64::NAN], &[None]), always);
    assert_eq!(plots(&[0.0], &[]), always + 1);
    assert_eq!(plots(&[0.7, 1e30], &[None, Some(0.5), Some(0.6), Some(0.4)]), always + 2);
}

#[test]
fn one_system_on_one_class_is_reported_with_a_warning() {
    for (label, rows) in [(false, 100), (true, 100), (false, 1)] {
        let mut evaluation = evaluation_of(Labels::from_bools(&vec![label; rows]));
        evaluation.systems = vec![system("alone", &evaluation.labels, 3)];
        let report = Report::new(&evaluation).unwrap();
        assert_eq!(report.results().column::<Option<f64>>("auc").unwrap(), [None]);
        for text in [report.html().unwrap(), report.terminal()] {
            assert!(text.contains("one class only") && !text.contains("NaN"));
        }
    }
}

#[test]
fn many_systems_each_get_a_section_and_the_same_bytes_every_time() {
    let mut evaluation = evaluation();
    evaluation.systems =
        (0..25).map(|n| system(&format!("try-{n}"), &evaluation.labels, n)).collect();
    let page = html(&evaluation);
    assert_eq!(page.matches("<section id=\"system-").count(), 25);
    assert_eq!(page, html(&evaluation));
}

#[test]
fn handles_addresses_and_numbers_are_masked_in_posts_and_terms() {
    for (typed, shown) in [
        ("@ana_77,idiota", "@USUARIO,idiota"),
        ("hola@ñoño y @ana.lopez", "hola@USUARIO y @USUARIO"),
        ("amig@s", "amig@s"),
        ("a ana.lopez+x@correo.example.mx.", "a <EMAIL>."),
        ("veHTTPS://example.org/ana?x=1 ya", "ve<URL> ya"),
        ("www.example.es o example.com o t.co/AbC", "<URL> o <URL> o <URL>"),
        ("tel (55) 1234-5678, casa 4b", "tel (<NUM>, casa <NUM>b"),
        ("５５１２", "<NUM>"),
    ] {
        let mut evaluation = evaluation();
        evaluation.rows[0].text = format!("«{typed} »");
        evaluation.systems[0].evidence.terms = vec![feature(&format!("‹{typed} ›"), 1.0)];
        let page = html(&evaluation).replace("&lt;", "<").replace("&gt;", ">").replace('␣', " ");
        assert!(page.contains(&format!("«{shown} »")), "{typed}");
        assert!(page.contains(&format!("‹{shown} ›")), "{typed}");
    }
}

#[test]
fn each_folds_winner_is_shown_and_a_cut_search_is_said_everywhere() {
    for is_cut in [false, true] {
        let search = |value: &str, out_of_time| SearchRecord {
            winner: vec![("featurize.weighting".into(), value.into())],
            out_of_time,
            ..SearchRecord::default()
        };
        let mut evaluation = evaluation();
        evaluation.systems[0].searches = vec![search("entropy", false), search("tf", is_cut)];
        let report = Report::new(&evaluation).unwrap();
        let page = report.html().unwrap();
        assert!(page.contains("weighting</code></th><td>entropy</td><td>tf</td>"));
        let stored = report.results().column::<Option<String>>("caveat").unwrap();
        for text in [page, report.terminal(), stored[0].clone().unwrap_or_default()] {
            assert_eq!(text.contains("time budget"), is_cut);
            assert_eq!(text.contains("unam-2019 short in 1 of 2 folds"), is_cut);
        }
    }
}
