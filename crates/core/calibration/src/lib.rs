//! Turns a classifier's margins into probabilities (Platt scaling), and those into decisions.

mod platt;
mod stack;
mod stored;

use bronca_metrics::{Cut, cuts};
use serde::{Deserialize, Serialize};

use platt::{Platt, log_odds};
pub use stack::stack;

/// Where a post starts to count as aggressive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Threshold {
    /// Where the classifier's own margin passes 0.
    #[default]
    Boundary,
    /// Where F1 is highest on the held-out margins.
    BestF1,
    /// At half of that highest F1, which is the best cut for calibrated probabilities (Lipton,
    /// Elkan and Narayanaswamy, 2014) and moves less with the sample.
    HalfBestF1,
}

#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    #[error("probabilities cannot be calibrated: {0}")]
    Classes(#[from] bronca_split::SplitError),
    #[error("there are {margins} margins but {labels} labels: give one of each for every row")]
    Lengths { margins: usize, labels: usize },
    #[error("a held-out row has the margin {0}, so training diverged: use gentler settings")]
    Margin(f32),
    #[error("the calibration's logistic regression failed: {0}")]
    Regression(#[from] smartcore::error::Failed),
    #[error(
        "member {0} was not cross-validated on the same rows as the first: train all on one \
         corpus, and give a network train-rnn.calibration_folds"
    )]
    OtherRows(usize),
    #[error("a prevalence of {0} is impossible: give a share above 0 and below 1, such as 0.05")]
    Prevalence(f64),
    #[error("a threshold of {0} is impossible: give a probability from 0 to 1")]
    Threshold(f64),
    #[error(
        "no threshold reaches a precision of {wanted} on the held-out posts: ask for {most:.2} or less"
    )]
    Precision { wanted: f64, most: f64 },
}

/// Fewer flagged rows than this say too little of a threshold's precision.
const LEAST_FLAGGED: u64 = 20;

/// It keeps the held-out rows that it was fitted on, from which other thresholds can be picked.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    platt: Platt,
    threshold: f64,
    /// The share of aggressive posts that the probabilities assume.
    prevalence: f64,
    margins: Vec<f32>,
    labels: Vec<bool>,
}

impl Calibration {
    /// Fits on the margins of real rows that the classifier did not learn from.
    pub fn fit(
        margins: &[f32],
        labels: &[bool],
        threshold: Threshold,
    ) -> Result<Self, CalibrationError> {
        if margins.len() != labels.len() {
            return Err(CalibrationError::Lengths { margins: margins.len(), labels: labels.len() });
        }
        if let Some(&margin) = margins.iter().find(|margin| !margin.is_finite()) {
            return Err(CalibrationError::Margin(margin));
        }
        bronca_split::require_both_classes(labels, 1)?;
        let platt = Platt::fit(margins, labels)?;
        let mut fitted = Self::new(platt, 0.0, margins.to_vec(), labels.to_vec());
        fitted.threshold = match threshold {
            Threshold::Boundary => fitted.platt.just_above_boundary(),
            Threshold::BestF1 => {
                let cuts = fitted.cuts();
                halfway_past(&cuts, best_f1(&cuts))
            }
            Threshold::HalfBestF1 => {
                let cuts = fitted.cuts();
                cuts[best_f1(&cuts)].confusion.f1() / 2.0
            }
        };
        Ok(fitted)
    }

    fn new(platt: Platt, threshold: f64, margins: Vec<f32>, labels: Vec<bool>) -> Self {
        Self { platt, threshold, prevalence: aggressive_share(&labels), margins, labels }
    }

    /// For a feed with another share of aggressive posts. The threshold stays the same probability.
    pub fn with_prevalence(mut self, prevalence: f64) -> Result<Self, CalibrationError> {
        if !(prevalence > 0.0 && prevalence < 1.0) {
            return Err(CalibrationError::Prevalence(prevalence));
        }
        self.platt.intercept += log_odds(prevalence) - log_odds(self.prevalence);
        Ok(Self { prevalence, ..self })
    }

    pub fn with_threshold(self, threshold: f64) -> Result<Self, CalibrationError> {
        if !(0.0..=1.0).contains(&threshold) {
            return Err(CalibrationError::Threshold(threshold));
        }
        Ok(Self { threshold, ..self })
    }

    /// Takes the lowest threshold at which the held-out rows, weighted to the prevalence, have
    /// this precision.
    pub fn with_precision(self, wanted: f64) -> Result<Self, CalibrationError> {
        let weight = (log_odds(self.prevalence) - log_odds(aggressive_share(&self.labels))).exp();
        let precision = |Cut { confusion, .. }: &Cut| {
            let hits = weight * confusion.true_positives as f64;
            let is_enough = confusion.true_positives + confusion.false_positives >= LEAST_FLAGGED;
            if is_enough { hits / (hits + confusion.false_positives as f64) } else { 0.0 }
        };
        let cuts = self.cuts();
        match cuts.iter().rposition(|cut| precision(cut) >= wanted) {
            Some(cut) => Ok(Self { threshold: halfway_past(&cuts, cut), ..self }),
            None => {
                let most = cuts.iter().map(precision).fold(0.0, f64::max);
                Err(CalibrationError::Precision { wanted, most: (most * 100.0).floor() / 100.0 })
            }
        }
    }

    /// The labels of the held-out rows, and the probabilities that they were given.
    pub fn held_out(&self) -> (&[bool], Vec<f64>) {
        (&self.labels, self.margins.iter().map(|&margin| self.probability(margin)).collect())
    }

    fn cuts(&self) -> Vec<Cut> {
        let (labels, probabilities) = self.held_out();
        cuts(labels, &probabilities)
    }

    /// How far the log-odds move with a margin.
    pub fn slope(&self) -> f64 {
        self.platt.slope
    }

    /// Within 0 to 1, and never lower for a higher margin.
    pub fn probability(&self, margin: f32) -> f64 {
        self.platt.probability(margin)
    }

    /// A post is aggressive when its probability is this or more.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }
}

fn aggressive_share(labels: &[bool]) -> f64 {
    labels.iter().filter(|&&label| label).count() as f64 / labels.len() as f64
}

fn best_f1(cuts: &[Cut]) -> usize {
    let f1 = |cut: usize| cuts[cut].confusion.f1();
    (0..cuts.len()).max_by(|&a, &b| f1(a).total_cmp(&f1(b))).expect("there are rows")
}

/// Halfway between the last row that a cut takes and the first that it leaves.
fn halfway_past(cuts: &[Cut], cut: usize) -> f64 {
    let taken = cuts[cut].threshold;
    let halfway = |left: f64| taken.midpoint(left).max(left.next_up());
    cuts.get(cut + 1).map_or(taken, |left| halfway(left.threshold))
}
