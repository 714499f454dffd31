use bronca_fairness::{PassRate, Probe, Rate};
use bronca_report::{Evaluation, Report, ReportError};
use bronca_task::Labels;

use crate::example::{evaluation, system, three_labels};

#[test]
fn results_have_a_row_a_system_with_the_best_first() {
    let evaluation = evaluation();
    let results = Report::new(&evaluation).unwrap().results();
    let numbers = |name: &str| results.column::<Option<f64>>(name).unwrap();
    assert_eq!(results.column::<String>("system").unwrap(), ["strong", "unam-2019"]);

    // Hits, false alarms and misses are 24, 3 and 1, then 15, 30 and 10.
    assert_eq!(numbers("precision"), [Some(24.0 / 27.0), Some(15.0 / 45.0)]);
    assert_eq!(numbers("recall"), [Some(0.96), Some(0.6)]);
    assert_eq!(numbers("f1"), [Some(48.0 / 52.0), Some(30.0 / 70.0)]);
    assert_eq!(numbers("accuracy"), [Some(0.96), Some(0.6)]);
    assert_eq!(numbers("f1_difference"), [None, Some(30.0 / 70.0 - 48.0 / 52.0)]);
    assert_eq!(numbers("published_f1"), [None, Some(0.4549)]);
    assert!(matches!(numbers("p_value")[..], [None, Some(p_value)] if p_value < 0.001));
    for name in ["f1", "precision", "recall", "macro_f1", "accuracy", "auc", "f1_difference"] {
        let [low, value, high] =
            ["_low", "", "_high"].map(|end| numbers(&format!("{name}{end}"))[1]);
        assert!(low.is_some() && low < value && value < high, "{name}");
    }
}

#[test]
fn predictions_pair_each_answer_with_its_row() {
    let evaluation = evaluation();
    let predictions = Report::new(&evaluation).unwrap().predictions();
    assert_eq!(predictions.rows(), 200);
    assert_eq!(predictions.column::<String>("system").unwrap()[108], "strong");
    assert_eq!(predictions.column::<String>("id").unwrap()[108], "id-8");
    assert_eq!(predictions.column::<Option<u32>>("fold").unwrap()[108], Some(3));
    assert_eq!(predictions.column::<f64>("probability").unwrap()[108], 0.96);
    assert!(predictions.column::<bool>("aggressive").unwrap()[108]);
}

#[test]
fn the_terminal_shows_every_system_and_where_published_figures_come_from() {
    let mut evaluation = evaluation();
    let more: Vec<_> =
        (5..30).map(|n| system(&format!("try-{n}"), &evaluation.labels, n)).collect();
    evaluation.systems.extend(more);
    let text = Report::new(&evaluation).unwrap().terminal();
    assert!(evaluation.systems.iter().all(|system| text.contains(&format!("| {} ", system.name))));
    let line = text.lines().find(|line| line.contains("unam-2019")).unwrap();
    assert!(line.contains("0.429") && line.contains("0.4549"), "{line}");
    assert!(text.contains("another test set"));
}

#[test]
fn published_figures_stand_only_beside_a_papers_recipe_and_the_input_is_named() {
    let mut no_paper = evaluation();
    no_paper.systems.remove(0);
    for (evaluation, has_paper) in
        [(evaluation(), true), (no_paper, false), (three_labels(), false)]
    {
        let report = Report::new(&evaluation).unwrap();
        for text in [report.terminal(), report.html().unwrap()] {
            for mark in ["MEX-A3T", "published", "0.4549"] {
                assert_eq!(text.contains(mark), has_paper, "{mark}");
            }
            assert!(!text.contains("0.7998") && !text.contains("0.6388"));
            assert!(text.contains("posts.csv, label HS"));
        }
        let stored = report.results().column::<Option<f64>>("published_f1").unwrap();
        assert_eq!(stored.iter().any(Option::is_some), has_paper);
    }
}

#[test]
fn scores_on_the_sample_carry_its_caveat_everywhere() {
    for is_sample in [true, false] {
        let mut evaluation = evaluation();
        evaluation.run.is_sample = is_sample;
        let report = Report::new(&evaluation).unwrap();
        let stored = report.results().column::<Option<String>>("caveat").unwrap().remove(0);
        for text in [report.terminal(), report.html().unwrap(), stored.unwrap_or_default()] {
            assert_eq!(text.contains("show only that the pipeline works"), is_sample);
        }
    }
}

#[test]
fn inconsistent_evaluations_are_refused() {
    let error = |spoil: fn(&mut Evaluation)| {
        let mut evaluation = evaluation();
        spoil(&mut evaluation);
        Report::new(&evaluation).err().unwrap()
    };
    assert!(matches!(
        error(|e| e.labels = Labels::unlabelled(e.labels.task(), 100)),
        ReportError::NoRows
    ));
    assert!(matches!(error(|e| e.systems.clear()), ReportError::NoSystems));
    assert!(matches!(error(|e| e.systems[0].name = "strong".into()), ReportError::SameName(_)));
    let short = error(|e| e.systems[1].scores = e.systems[1].scores.select(&[0; 7]));
    assert!(matches!(short, ReportError::Lengths { found: 7, rows: 100, .. }));
    let other = error(|e| e.systems = three_labels().systems);
    assert!(matches!(other, ReportError::OtherTask(_)));
    let undefined = error(|e| e.systems[1].scores.probabilities[(3, 0)] = f64::NAN);
    assert!(matches!(undefined, ReportError::Probability { .. }));
}

#[test]
fn fairness_is_reported_everywhere_under_its_own_system() {
    let mut evaluation = evaluation();
    assert!(!Report::new(&evaluation).unwrap().html().unwrap().contains("<h2>Fairness"));
    let (column, heading) = ("false_alarms_women", "false alarms: women");
    let measure = Probe::built_in().rates(&[])[0].measure;
    evaluation.systems[0].fairness = vec![Rate { measure, sentences: 8, flagged: 0.125 }];
    let report = Report::new(&evaluation).unwrap();
    let stored = report.results().column::<Option<f64>>(column).unwrap();
    assert_eq!(stored, [None, Some(0.125)]);
    let terminal = report.terminal();
    let line = terminal.lines().find(|line| line.contains(heading)).unwrap();
    assert_eq!(Vec::from_iter(line.split('|').map(str::trim))[2..5], ["8", "–", "12.5%"]);
    let page = report.html().unwrap();
    assert!(page.contains("<td>12.5%</td>") && page.contains("What it cannot"));
    assert!([page, terminal].iter().all(|text| text.contains("train on sibling templates")));
}

#[test]
fn behaviours_are_shown_under_their_own_system() {
    let mut evaluation = evaluation();
    assert!(!Report::new(&evaluation).unwrap().html().unwrap().contains("<h2>Behaviours"));
    evaluation.systems[0].behaviours =
        vec![PassRate { kind: "emoji", sentences: 8, passed: 0.875 }];
    let report = Report::new(&evaluation).unwrap();
    let terminal = report.terminal();
    let line = terminal.lines().find(|line| line.contains("emoji")).unwrap();
    assert_eq!(Vec::from_iter(line.split('|').map(str::trim))[2..5], ["8", "–", "87.5%"]);
    assert!(report.html().unwrap().contains("<td>87.5%</td>"));
}
