use bronca_report::{Epoch, Evaluation, Feature, Report};

use crate::example::{evaluation, system};

fn html(evaluation: &Evaluation) -> String {
    Report::new(evaluation).unwrap().html().unwrap()
}

fn feature(term: &str, weight: f32) -> Feature {
    Feature { term: term.into(), family: "words".into(), weight }
}

#[test]
fn markup_from_any_source_stays_text() {
    let markup = |source: &str| format!("\"><script>{source}</script>");
    let mut evaluation = evaluation();
    evaluation.rows[0].text = markup("post");
    evaluation.rows[0].id = markup("id");
    evaluation.systems[0].name = markup("name");
    evaluation.systems[0].recipe = markup("recipe");
    evaluation.systems[0].features =
        vec![Feature { term: markup("term"), family: markup("family"), weight: 1.0 }];
    evaluation.run.split = markup("split");
    evaluation.run.inputs[0].name = markup("file");
    let page = html(&evaluation);
    assert!(!page.contains("<script"));
    for source in ["post", "id", "name", "recipe", "term", "family", "split", "file"] {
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
    let place = |row: usize| page.find(&format!("mensaje {row}."));
    let mut shown: Vec<usize> = (0..100).filter(|&row| place(row).is_some()).collect();
    shown.sort_by_key(|&row| place(row));
    assert_eq!(shown, [1, 3, 5, 6, 7, 0, 4, 8, 12, 16]);
}

#[test]
fn the_strongest_features_of_each_sign_are_shown() {
    let mut evaluation = evaluation();
    evaluation.systems[0].features =
        (-50..50).map(|n| feature(&format!("t{n}t"), n as f32)).collect();
    let page = html(&evaluation);
    let shown: Vec<i32> = (-50..50).filter(|n| page.contains(&format!("t{n}t"))).collect();
    assert_eq!(shown, (-50..-38).chain(38..50).collect::<Vec<_>>());
}

#[test]
fn epochs_and_trials_get_a_plot_when_there_is_something_to_draw() {
    let plots = |losses: &[f64], trials: &[Option<f64>]| {
        let mut evaluation = evaluation();
        let epoch = |&loss| Epoch { loss, validation_loss: loss };
        evaluation.systems[0].epochs = losses.iter().map(epoch).collect();
        evaluation.systems[0].trials = trials.to_vec();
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
        let mut evaluation = evaluation();
        evaluation.rows.truncate(rows);
        evaluation.rows.iter_mut().for_each(|row| row.label = label);
        evaluation.systems = vec![system("alone", &evaluation.rows, 3)];
        let report = Report::new(&evaluation).unwrap();
        assert_eq!(report.results().unwrap().column::<Option<f64>>("auc").unwrap(), [None]);
        for text in [report.html().unwrap(), report.terminal().unwrap()] {
            assert!(text.contains("one class only") && !text.contains("NaN"));
        }
    }
}

#[test]
fn many_systems_each_get_a_section_and_the_same_bytes_every_time() {
    let mut evaluation = evaluation();
    evaluation.systems =
        (0..25).map(|n| system(&format!("try-{n}"), &evaluation.rows, n)).collect();
    let page = html(&evaluation);
    assert_eq!(page.matches("<section id=\"system-").count(), 25);
    assert_eq!(page, html(&evaluation));
}
