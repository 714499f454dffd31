//! Picks one class for each post, so as to serve macro F1.
//!
//! A class with `n` members, `m` picks and a score of `F` gains about `(2p - F) / (n + m)` from
//! one more post that belongs to it with the probability `p`. With `m` near `n`, the best class is
//! the one with the highest `(p - F / 2) / prevalence`. So each class's threshold is half its F1.

use bronca_metrics::Confusion;
use bronca_task::Scores;

use crate::{Calibration, Curve};

/// The thresholds and the F1s follow from each other, and settle within a few rounds.
const ROUNDS: usize = 8;

/// Makes each row's probabilities sum to 1, and leaves it one verdict.
pub fn choose(curves: &[Curve], scores: &mut Scores) {
    let rows = scores.probabilities.rows_mut().into_iter().zip(scores.verdicts.rows_mut());
    for (mut probabilities, mut verdicts) in rows {
        probabilities /= probabilities.sum();
        let gain = |class: usize| {
            (probabilities[class] - curves[class].threshold()) / curves[class].prevalence()
        };
        let best = (0..curves.len()).max_by(|&a, &b| gain(a).total_cmp(&gain(b)));
        verdicts.fill(false);
        verdicts[best.expect("there are classes")] = true;
    }
}

pub fn set_thresholds(calibration: &mut Calibration) {
    calibration.curves.iter_mut().for_each(|curve| curve.threshold = 0.0);
    for _ in 0..ROUNDS {
        let verdicts = calibration.scores(&calibration.margins).verdicts;
        for (class, curve) in calibration.curves.iter_mut().enumerate() {
            let (rows, members) = calibration.labels.of_head(class);
            let picked = Vec::from_iter(rows.iter().map(|&row| verdicts[(row, class)]));
            curve.threshold = Confusion::of(&members, &picked).f1() / 2.0;
        }
    }
}
