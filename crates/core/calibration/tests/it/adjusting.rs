//! Prevalence, precision and stacking, on margins whose true probabilities are known.

use bronca_calibration::{Calibration, CalibrationError, Curve, Threshold, mix, stack};
use bronca_metrics::{Confusion, auc, calibration_error};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{curve, one_label};

const ROWS: usize = 20_000;

fn labels(prevalence: f64, seed: u64) -> Vec<bool> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..ROWS).map(|_| random.random_bool(prevalence)).collect()
}

/// Normal margins of spread 1, around `distance` for aggressive rows and around 0 for the others.
fn margins(labels: &[bool], distance: f32, seed: u64) -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut normal = || (0..12).map(|_| random.random::<f32>()).sum::<f32>() - 6.0;
    labels.iter().map(|&label| normal() + distance * f32::from(label)).collect()
}

fn fitted(labels: &[bool], distance: f32, seed: u64) -> Curve {
    curve(&margins(labels, distance, seed), labels, Threshold::HalfBestF1)
}

/// A new feed's labels and probabilities.
fn feed(calibration: &Curve, prevalence: f64) -> (Vec<bool>, Vec<f64>) {
    let labels = labels(prevalence, 8);
    let margins = margins(&labels, 2.0, 9);
    (labels, margins.into_iter().map(|margin| calibration.probability(margin)).collect())
}

fn flagged(calibration: &Curve, prevalence: f64) -> Confusion {
    let (labels, probabilities) = feed(calibration, prevalence);
    let flags = probabilities.iter().map(|&probability| probability >= calibration.threshold());
    Confusion::of(&labels, &flags.collect::<Vec<_>>())
}

#[test]
fn a_prevalence_calibrates_a_feed_with_fewer_aggressive_posts() {
    let error = |calibration: &Curve| {
        let (labels, probabilities) = feed(calibration, 0.03);
        calibration_error(&labels, &probabilities)
    };
    let corpus = fitted(&labels(0.3, 1), 2.0, 2);
    assert!(error(&corpus) > 0.1);
    assert!(error(&corpus.clone().with_prevalence(0.03).unwrap()) < 0.01);
    for impossible in [0.0, 1.0, 5.0, f64::NAN] {
        assert!(corpus.clone().with_prevalence(impossible).is_err());
    }
}

#[test]
fn a_wanted_precision_holds_on_new_rows_at_any_prevalence() {
    for (prevalence, wanted) in [(0.3, 0.9), (0.3, 0.6), (0.05, 0.7)] {
        let calibration = fitted(&labels(0.3, 1), 2.0, 2).with_prevalence(prevalence).unwrap();
        let found = flagged(&calibration.with_precision(wanted).unwrap(), prevalence).precision();
        // Some 600 rows are flagged at the lower prevalence, for a standard error near 0.025.
        assert!((found - wanted).abs() < 0.06, "{found} for {wanted}");
    }
    let refused = fitted(&labels(0.3, 1), 0.0, 2).with_precision(0.9);
    assert!(matches!(refused, Err(CalibrationError::Precision { most, .. }) if most < 0.6));
}

#[test]
fn half_of_the_best_f1_is_as_good_a_threshold_as_the_best() {
    let labels = labels(0.3, 1);
    let [half, best] = [Threshold::HalfBestF1, Threshold::BestF1]
        .map(|rule| flagged(&curve(&margins(&labels, 2.0, 2), &labels, rule), 0.3).f1());
    assert!(half > best - 0.003, "{half} against {best}");
}

#[test]
fn a_stack_weighs_independent_members_by_their_distance() {
    let labels = labels(0.3, 1);
    let fitted = |labels: &[bool], distance, seed| {
        one_label(&margins(labels, distance, seed), labels, Threshold::HalfBestF1).unwrap()
    };
    let members = [fitted(&labels, 2.0, 2), fitted(&labels, 1.0, 3), fitted(&labels, 0.0, 4)];
    let (weights, stacked) = stack(&members.each_ref(), Threshold::HalfBestF1).unwrap();
    // For normal classes of spread 1, a margin's weight in the log-odds is their distance.
    for (weight, distance) in weights.iter().zip([2.0, 1.0, 0.0]) {
        assert!((weight - distance).abs() < 0.1, "{weights:?}");
    }
    let area = |calibration: &Calibration| {
        auc(&labels, calibration.held_out().1.probabilities.as_slice().unwrap()).unwrap()
    };
    assert!(area(&stacked) > area(&members[0]) + 0.01);
    let (weights, _) = mix(&members.each_ref(), &[0.25, 1.0, 1.0], Threshold::HalfBestF1).unwrap();
    for (weight, expected) in weights.iter().zip([0.25 * 2.0, 1.0, 0.0]) {
        assert!((weight - expected).abs() < 0.1, "{weights:?}");
    }

    let stranger = fitted(&labels[1..], 2.0, 2);
    let refused = stack(&[&members[0], &stranger], Threshold::Boundary);
    assert!(matches!(refused, Err(CalibrationError::OtherRows(2))));
}
