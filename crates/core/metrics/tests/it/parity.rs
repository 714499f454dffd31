use bronca_metrics::{Confusion, Measures, Metric, Predictions, cuts, reliability};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    labels: Vec<bool>,
    scores: Vec<f64>,
    precision: f64,
    recall: f64,
    f1: f64,
    macro_f1: f64,
    accuracy: f64,
    auc: Option<f64>,
    curve: Option<Vec<[f64; 2]>>,
    reliability: Option<Vec<[f64; 2]>>,
}

fn cases() -> Vec<Case> {
    serde_json::from_str(include_str!("../fixtures/sklearn.json")).unwrap()
}

fn assert_close(ours: &[f64], theirs: &[f64]) {
    assert_eq!(ours.len(), theirs.len());
    assert!(ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 1e-12), "{ours:?} {theirs:?}");
}

#[test]
fn metrics_are_scikit_learns() {
    for case in cases() {
        let decisions: Vec<bool> = case.scores.iter().map(|&score| score >= 0.5).collect();
        let predictions = Predictions { probabilities: &case.scores, decisions: &decisions };
        let scores = Measures::of(&case.labels, predictions);
        let ours: Vec<f64> = Metric::ALL.into_iter().filter_map(|m| scores.get(m)).collect();
        let mut theirs = vec![case.f1, case.precision, case.recall, case.macro_f1, case.accuracy];
        theirs.extend(case.auc);
        assert_close(&ours, &theirs);
    }
}

#[test]
fn curves_are_scikit_learns() {
    for case in cases().into_iter().filter(|case| case.auc.is_some()) {
        let curve = cuts(&case.labels, &case.scores).into_iter();
        let ours: Vec<_> = curve.map(|c| [c.confusion.precision(), c.confusion.recall()]).collect();
        assert_close(ours.as_flattened(), case.curve.unwrap().as_flattened());

        let bins = reliability(&case.labels, &case.scores, 8).into_iter();
        let ours: Vec<_> = bins.map(|bin| [bin.positive_share, bin.mean_probability]).collect();
        assert_close(ours.as_flattened(), case.reliability.unwrap().as_flattened());
    }
}

#[test]
fn no_rows_give_zeros() {
    let scores = Measures { confusion: Confusion::default(), auc: bronca_metrics::auc(&[], &[]) };
    assert_eq!(Metric::ALL.map(|metric| scores.get(metric))[..5], [Some(0.0); 5]);
    assert_eq!(scores.auc, None);
}
