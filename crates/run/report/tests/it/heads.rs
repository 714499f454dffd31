//! Tasks with several labels or classes.

use bronca_member::WeighedTerm;
use bronca_report::{Evaluation, Report};
use bronca_table::Table;
use bronca_task::{Labels, Task};

use crate::example::{classes, evaluation, evaluation_of, system, text, three_labels};
use crate::page::html;

fn assert_figures(evaluation: &Evaluation, expected: &[(&str, f64)]) {
    let results = Report::new(evaluation).unwrap().results();
    for (name, expected) in expected {
        let found = results.column::<Option<f64>>(name).unwrap()[1].unwrap();
        assert!((found - expected).abs() < 1e-12, "{name} is {found}");
    }
}

fn columns(table: &Table) -> String {
    let schema = table.to_batch().schema();
    Vec::from_iter(schema.fields().iter().map(|field| field.name().as_str())).join(" ")
}

#[test]
fn a_missing_label_leaves_its_row_out_of_that_head_only() {
    // With 40 rows wrong, hits, false alarms and misses are 15, 30 and 10; 30, 20 and 20; and on the
    // 80 rows that have the third label, 12, 16 and 4.
    let (hate, group, threat) = (30.0 / 70.0, 0.6, 24.0 / 44.0);
    let (mean, best) = ((hate + group + threat) / 3.0, (48.0 / 52.0 + 0.96 + 1.0) / 3.0);
    let evaluation = three_labels();
    assert_figures(&evaluation, &[("hate_f1", hate), ("group_f1", group), ("threat_f1", threat)]);
    assert_figures(
        &evaluation,
        &[("f1", mean), ("macro_f1", mean), ("f1_difference", mean - best)],
    );
    assert_figures(&evaluation, &[("threat_accuracy", 0.75), ("accuracy", 0.65)]);

    let results = Report::new(&evaluation).unwrap().results();
    let number = |name: &str| results.column::<Option<f64>>(name).unwrap()[1].unwrap();
    for name in ["macro_f1", "f1_difference", "threat_f1", "hate_auc"] {
        let [low, value, high] = ["_low", "", "_high"].map(|end| number(&format!("{name}{end}")));
        assert!(low < value && value < high, "{name}");
    }
    assert!(number("p_value") < 0.001);
    assert_eq!(results.column::<i64>("threat_rows").unwrap(), [16, 16]);
}

#[test]
fn classes_are_averaged_over_those_that_occur() {
    // With 40 rows wrong, hits, false alarms and misses are 0, 10 and 0; 30, 0 and 20; 15, 20 and 10;
    // and 15, 10 and 10.
    let mut evaluation = classes();
    let mean = (0.0 + 0.75 + 0.5 + 0.6) / 4.0;
    assert_figures(&evaluation, &[("macro_f1", mean), ("accuracy", 0.6), ("low_f1", 0.75)]);

    evaluation.systems = ["one", "other"].map(|name| system(name, &evaluation.labels, 0)).into();
    assert_figures(&evaluation, &[("macro_f1", 1.0), ("auc", 1.0)]);
}

#[test]
fn predictions_have_the_columns_of_their_task() {
    let names = |evaluation| columns(&Report::new(&evaluation).unwrap().predictions());
    assert_eq!(names(evaluation()), "system id text label group fold seed probability aggressive");
    assert_eq!(
        names(three_labels()),
        "system id text label_hate label_group label_threat row_group fold seed \
         probability_hate hate probability_group group probability_threat threat"
    );
    assert_eq!(
        names(classes()),
        "system id text label group fold seed class \
         probability_absent probability_low probability_middle probability_high"
    );
}

#[test]
fn the_matrix_of_classes_has_a_row_for_each_label() {
    let mut evaluation = classes();
    evaluation.systems.truncate(1);
    let page = html(&evaluation);
    let count = |cell: &str| cell.split(['>', '<']).nth(1).unwrap().parse::<u32>().unwrap();
    let counts = Vec::from_iter(page.split("<td style=\"--share").skip(1).map(count));
    assert_eq!(counts, [[0, 0, 0, 0], [0, 30, 20, 0], [0, 0, 15, 10], [10, 0, 0, 15]].concat());
}

#[test]
fn each_head_has_its_own_curves_terms_and_mistakes() {
    let mut evaluation = three_labels();
    evaluation.systems.truncate(1);
    let weights = vec![1.0, 2.0, -3.0];
    evaluation.systems[0].evidence.terms =
        vec![WeighedTerm { family: "words", term: "ojo".into(), weights }];
    let page = html(&evaluation);
    assert_eq!(page.matches("<h3>Calibration").count(), 3);
    let parts = Vec::from_iter(page.split("<details class=\"head\"").skip(1));
    for (part, (weight, first_miss)) in
        parts.iter().zip([("+1.00", 0), ("+2.00", 0), ("-3.00", 20)])
    {
        assert!(part.contains(weight) && part.contains(&text(first_miss)));
    }
    assert!((0..20).all(|row| !parts[2].contains(&text(row))));
    let terminal = Report::new(&evaluation).unwrap().terminal();
    assert!(terminal.contains("| macro F1 |") && terminal.contains("threat: 16 of 80"));
}

#[test]
fn a_label_that_no_tested_row_has_is_named_and_left_out() {
    let mut labels = Labels::new(&Task::labels(["hate", "threat"]).unwrap());
    (0..100).for_each(|row| labels.push(&[Some(f32::from(row % 4 == 0)), None]));
    let evaluation = evaluation_of(labels);
    assert_figures(&evaluation, &[("macro_f1", 30.0 / 70.0)]);
    assert!(html(&evaluation).contains("No tested row is labelled for `threat`"));
}
