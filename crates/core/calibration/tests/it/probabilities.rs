use bronca_calibration::{CalibrationError, Curve, Threshold};
use bronca_metrics::Confusion;
use serde::Deserialize;

use crate::{curve, one_label};

#[derive(Deserialize)]
struct Reference {
    labels: Vec<bool>,
    margins: Vec<f32>,
    probabilities: Vec<f64>,
}

fn reference() -> Reference {
    serde_json::from_str(include_str!("../fixtures/sklearn.json")).unwrap()
}

fn fit(margins: &[f32], labels: &[bool]) -> Curve {
    curve(margins, labels, Threshold::Boundary)
}

#[test]
fn probabilities_are_scikit_learns_at_any_scale() {
    let Reference { labels, margins, probabilities } = reference();
    for scale in [1e-3, 1.0, 1e6] {
        let scaled: Vec<f32> = margins.iter().map(|margin| margin * scale).collect();
        let calibration = fit(&scaled, &labels);
        for (&margin, expected) in scaled.iter().zip(&probabilities) {
            assert!((calibration.probability(margin) - expected).abs() < 0.005);
        }
    }
}

#[test]
fn awkward_margins_keep_their_order_and_their_boundary() {
    let labels = [false, false, true, true];
    let separable = [-2.0, -1.0, 1.0, 2.0];
    let reversed = [2.0, 1.0, -1.0, -2.0];
    let far_off = [-100.2, -100.1, -99.9, -99.8];
    let huge = [f32::MIN, 0.0, 1.0, f32::MAX];
    let probes = [f32::MIN, -200.0, -1.0, -1e-30, 0.0, 1e-30, 1.0, 200.0, f32::MAX];
    for margins in [separable, reversed, far_off, far_off.map(|m| m + 200.0), huge, [0.3; 4]] {
        let calibration = fit(&margins, &labels);
        let probabilities = probes.map(|margin| calibration.probability(margin));
        assert!(probabilities.is_sorted(), "{margins:?}");
        for (margin, probability) in probes.into_iter().zip(probabilities) {
            assert!((0.0..=1.0).contains(&probability));
            assert_eq!(probability >= calibration.threshold(), margin > 0.0, "{margins:?}");
        }
    }
}

#[test]
fn little_evidence_gives_modest_probabilities() {
    let two_rows = fit(&[-1.0, 1.0], &[false, true]);
    assert!((0.6..0.9).contains(&two_rows.probability(1.0)));
    let constant = fit(&[0.3; 4], &[false, false, false, true]);
    assert!((constant.probability(0.3) - 0.25).abs() < 1e-6);
}

#[test]
fn no_cut_has_a_higher_f1_than_the_best_f1_threshold() {
    let Reference { labels, margins, .. } = reference();
    let f1 = |is_aggressive: &dyn Fn(f32) -> bool| {
        let decisions: Vec<bool> = margins.iter().map(|&margin| is_aggressive(margin)).collect();
        Confusion::of(&labels, &decisions).f1()
    };
    let best = margins.iter().map(|&cut| f1(&|margin| margin >= cut)).fold(0.0, f64::max);
    let calibration = curve(&margins, &labels, Threshold::BestF1);
    assert_eq!(f1(&|margin| calibration.probability(margin) >= calibration.threshold()), best);
}

#[test]
fn unusable_rows_are_errors() {
    let error = |margins, labels| one_label(margins, labels, Threshold::BestF1).unwrap_err();
    assert!(matches!(error(&[], &[]), CalibrationError::Classes(_)));
    assert!(matches!(error(&[1.0, 2.0], &[true, true]), CalibrationError::Classes(_)));
    assert!(matches!(error(&[1.0], &[true, false]), CalibrationError::Lengths { .. }));
    assert!(matches!(error(&[1.0, f32::NAN], &[true, false]), CalibrationError::Margin(_)));
}

#[test]
fn a_large_corpus_gets_the_odds_that_its_margins_have() {
    // At each margin, the share of aggressive rows is the logistic function of 2 * margin - 1.
    let odds_of = |margin: f32| 1.0 / (1.0 + (1.0 - 2.0 * f64::from(margin)).exp());
    let steps = (-300..=300).map(|step| step as f32 / 100.0);
    let rows_at =
        |margin| (0..200).map(move |row| (margin, f64::from(row) + 0.5 < 200.0 * odds_of(margin)));
    let (margins, labels): (Vec<_>, Vec<_>) = steps.clone().flat_map(rows_at).unzip();
    let calibration = fit(&margins, &labels);
    for margin in steps {
        assert!((calibration.probability(margin) - odds_of(margin)).abs() < 0.002, "{margin}");
    }
}
