//! Blends a finished model's margins with a new member's, on labels too few to be trusted alone.
//!
//! A head's log-odds are a logistic regression on the two margins, standardised. Its slopes have a
//! Gaussian prior, which decides with 50 labels and hardly matters with 1,000. Its intercept has
//! none, so the probabilities follow the new rows' prevalence. The figures were chosen with
//! bench/adapting.py.

use bronca_split::{folds, most_folds};
use bronca_task::{Labels, Margins};

use crate::curve::share_that_holds;
use crate::platt::{LEAST_SLOPE, Platt, log_odds, logistic, standardise};
use crate::{Calibration, CalibrationError, Curve, Threshold, of_head};

/// The sum of the prior's slopes: that of a classifier with an AUC near 0.87.
const PRIOR_SLOPE: f64 = 2.0;
/// The share of that sum for a new member that has learned from very many posts.
const NEWCOMERS_SHARE: f64 = 0.85;
/// It has half of that share with this many posts on the rarer side.
const HALF_EXPERIENCE: f64 = 30.0;
/// One over the prior's variance.
const PRIOR_PRECISION: f64 = 2.0;

const FOLDS: usize = 5;
const MOST_ROUNDS: usize = 500;
/// Newton's steps overshoot far from the optimum.
const LONGEST_STEP: f64 = 0.5;
const SETTLED: f64 = 1e-5;

/// What a new member says of the new rows, for one head.
pub struct Newcomer {
    pub head: usize,
    /// Out of fold, for every row.
    pub margins: Vec<f32>,
    /// The posts that it learned from on the rarer side.
    pub experience: f64,
}

pub struct Blended {
    /// For each head, the weights of the old margin and of the new one.
    pub weights: Vec<[f32; 2]>,
    pub calibration: Calibration,
    /// The new rows' blended margins. No row's label had a part in its own.
    pub margins: Margins,
}

impl Calibration {
    /// `margins` are the model's own, for rows with these labels and groups. A head with no
    /// newcomer keeps its curve and its held-out rows.
    pub fn blend(
        &self,
        (mut margins, labels, groups): (Margins, &Labels, &[u32]),
        newcomers: &[Newcomer],
        threshold: Threshold,
        seed: u64,
    ) -> Result<Blended, CalibrationError> {
        let threshold = if self.task().is_classes() { Threshold::HalfBestF1 } else { threshold };
        let mut weights = vec![[1.0, 0.0]; self.task().width()];
        let (mut curves, mut old_margins) = (self.curves.clone(), self.margins.clone());
        for &Newcomer { head, margins: ref new, experience } in newcomers {
            let inputs = margins.column(head).into_iter().zip(new).map(|(&old, &new)| [old, new]);
            let (inputs, (rows, holds)) = (Vec::from_iter(inputs), labels.of_head(head));
            let fit = |places: &[usize]| {
                let examples = places.iter().map(|&at| (inputs[rows[at]], holds[at]));
                Blend::fit(&Vec::from_iter(examples), experience)
            };
            let whole = fit(&Vec::from_iter(0..rows.len()));
            let mut blended = Vec::from_iter(inputs.iter().map(|&row| whole.margin(row)));
            let platt = Platt { slope: 1.0, intercept: whole.intercept };
            let fitted = Vec::from_iter(rows.iter().map(|&row| platt.probability(blended[row])));

            let (sides, groups) = (Labels::from_bools(&holds), rows.iter().map(|&row| groups[row]));
            let groups = Vec::from_iter(groups);
            for fold in folds(&sides, &groups, FOLDS.min(most_folds(&sides, &groups)?), seed)? {
                let unseeing = fit(&fold.train);
                let shift = (unseeing.intercept - whole.intercept) as f32;
                for row in fold.test.into_iter().map(|at| rows[at]) {
                    blended[row] = unseeing.margin(inputs[row]) + shift;
                }
            }
            margins.column_mut(head).assign(&ndarray::aview1(&blended));

            // The old rows keep their probabilities, which the heads that this one implies read.
            let old = &curves[head].platt;
            let rescale = |margin| old.slope * f64::from(margin) + old.intercept - whole.intercept;
            old_margins.column_mut(head).mapv_inplace(|margin| rescale(margin) as f32);

            let mut curve = Curve::new(platt, 0.0, of_head(&margins, labels, head).0, holds);
            curve.is_adapted = true;
            curves[head] = match threshold {
                Threshold::HalfBestF1 => curve.with_threshold(best_expected_f1(fitted) / 2.0)?,
                Threshold::BestF1 => curve.cut_by(threshold),
                Threshold::Boundary => curve.with_threshold(0.5)?,
            };
            weights[head] = whole.weights.map(|weight| weight as f32);
        }
        let is_new = |head| newcomers.iter().any(|newcomer| newcomer.head == head);
        let parts = [(&old_margins, &self.labels), (&margins, labels)];
        Ok(Blended { weights, calibration: joined(curves, parts, is_new), margins })
    }
}

/// Holds the old rows for the heads that stay, and the new rows for the others.
fn joined(
    curves: Vec<Curve>,
    parts: [(&Margins, &Labels); 2],
    is_new: impl Fn(usize) -> bool,
) -> Calibration {
    let task = parts[0].1.task();
    let (mut margins, mut labels) = (Margins::zeros((0, task.width())), Labels::new(task));
    for ((own_margins, own), are_new) in parts.into_iter().zip([false, true]) {
        for row in 0..own.len() {
            // A row of classes has all of its values or none, so it goes where its class does.
            let class = own.class(row).filter(|_| task.is_classes());
            let is_kept = |head| is_new(class.unwrap_or(head)) == are_new;
            let values = own.row(row).iter().enumerate();
            let values = Vec::from_iter(values.map(|(head, it)| it.filter(|_| is_kept(head))));
            if values.iter().any(Option::is_some) {
                labels.push(&values);
                margins.push_row(own_margins.row(row)).expect("a margin for each head");
            }
        }
    }
    let with_rows = |(head, curve): (usize, Curve)| {
        let (margins, labels) = of_head(&margins, &labels, head);
        curve.with_rows(margins, labels)
    };
    Calibration { curves: curves.into_iter().enumerate().map(with_rows).collect(), margins, labels }
}

/// The best F1 of any cut, if the probabilities are right. It moves less than the F1 of few labels.
fn best_expected_f1(mut probabilities: Vec<f64>) -> f64 {
    probabilities.sort_unstable_by(|a, b| b.total_cmp(a));
    let members: f64 = probabilities.iter().sum();
    let (mut hits, mut best) = (0.0, 0.0_f64);
    for (flagged, probability) in (1..).zip(probabilities) {
        hits += probability;
        best = best.max(2.0 * hits / (members + f64::from(flagged)));
    }
    best
}

/// The log-odds are the weighted sum of the old margin and the new, plus the intercept.
struct Blend {
    weights: [f64; 2],
    intercept: f64,
}

impl Blend {
    /// By Newton's steps on one parameter at a time, which keeps the slopes above 0.
    fn fit(examples: &[([f32; 2], bool)], experience: f64) -> Self {
        let [old, new] = [0, 1].map(|at| standardise(examples.iter().map(|it| it.0[at])));
        let holds = Vec::from_iter(examples.iter().map(|it| it.1));
        let share = NEWCOMERS_SHARE * experience / (experience + HALF_EXPERIENCE);
        let prior = [PRIOR_SLOPE * (1.0 - share), PRIOR_SLOPE * share, 0.0];
        let precisions = [PRIOR_PRECISION, PRIOR_PRECISION, 0.0];
        let least = [LEAST_SLOPE, LEAST_SLOPE, f64::MIN];
        let columns = [&old.values, &new.values, &vec![1.0; holds.len()]];

        let mut fitted = [0.0, 0.0, log_odds(share_that_holds(&holds))];
        let mut logits = vec![fitted[2]; holds.len()];
        for _ in 0..MOST_ROUNDS {
            let mut moved = 0.0;
            for (at, column) in columns.into_iter().enumerate() {
                let mut gradient = precisions[at] * (prior[at] - fitted[at]);
                let mut curvature = precisions[at];
                for ((&logit, input), &holds) in logits.iter().zip(column).zip(&holds) {
                    let probability = logistic(logit);
                    gradient += (f64::from(holds) - probability) * input;
                    curvature += probability * (1.0 - probability) * input * input;
                }
                let step = (gradient / curvature).clamp(-LONGEST_STEP, LONGEST_STEP);
                let step = step.max(least[at] - fitted[at]);
                logits.iter_mut().zip(column).for_each(|(logit, input)| *logit += step * input);
                fitted[at] += step;
                moved += step.abs();
            }
            if moved < SETTLED {
                break;
            }
        }
        let weights = [fitted[0] / old.spread, fitted[1] / new.spread];
        Self { weights, intercept: fitted[2] - weights[0] * old.mean - weights[1] * new.mean }
    }

    fn margin(&self, [old, new]: [f32; 2]) -> f32 {
        (self.weights[0] * f64::from(old) + self.weights[1] * f64::from(new)) as f32
    }
}
