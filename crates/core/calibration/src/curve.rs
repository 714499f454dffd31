use bronca_metrics::{Cut, cuts};

use crate::platt::{Platt, log_odds};
use crate::{CalibrationError, Threshold};

/// Fewer flagged rows than this say too little of a threshold's precision.
const LEAST_FLAGGED: u64 = 20;

/// One head's calibration. It keeps the held-out rows that it was fitted on, from which other
/// thresholds can be picked.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub(crate) platt: Platt,
    pub(crate) threshold: f64,
    /// The share of posts of which the head holds, as the probabilities assume it.
    pub(crate) prevalence: f64,
    /// Whether it was fitted to someone's own labels after the model was made. Their idea of a
    /// label need not include the narrower ones, so those no longer raise its probability.
    pub(crate) is_adapted: bool,
    margins: Vec<f32>,
    labels: Vec<bool>,
}

impl Curve {
    pub(crate) fn fit(
        margins: Vec<f32>,
        labels: Vec<bool>,
        threshold: Threshold,
    ) -> Result<Self, CalibrationError> {
        Ok(Self::new(Platt::fit(&margins, &labels)?, 0.0, margins, labels).cut_by(threshold))
    }

    pub(crate) fn cut_by(self, threshold: Threshold) -> Self {
        let threshold = match threshold {
            Threshold::Boundary => self.platt.just_above_boundary(),
            Threshold::BestF1 => {
                let cuts = self.cuts();
                halfway_past(&cuts, best_f1(&cuts))
            }
            Threshold::HalfBestF1 => {
                let cuts = self.cuts();
                cuts[best_f1(&cuts)].confusion.f1() / 2.0
            }
        };
        Self { threshold, ..self }
    }

    /// Other held-out rows, which change no probability.
    pub(crate) fn with_rows(self, margins: Vec<f32>, labels: Vec<bool>) -> Self {
        Self { margins, labels, ..self }
    }

    pub(crate) fn new(platt: Platt, threshold: f64, margins: Vec<f32>, labels: Vec<bool>) -> Self {
        let prevalence = share_that_holds(&labels);
        Self { platt, threshold, prevalence, is_adapted: false, margins, labels }
    }

    /// For a feed with another share of such posts. The threshold stays the same probability.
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
        let weight = (log_odds(self.prevalence) - log_odds(share_that_holds(&self.labels))).exp();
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

    /// Whether it was fitted to a user's labels, after the model was made.
    pub fn is_adapted(&self) -> bool {
        self.is_adapted
    }

    pub fn prevalence(&self) -> f64 {
        self.prevalence
    }

    /// How far the log-odds move with a margin.
    pub fn slope(&self) -> f64 {
        self.platt.slope
    }

    /// Within 0 to 1, and never lower for a higher margin.
    pub fn probability(&self, margin: f32) -> f64 {
        self.platt.probability(margin)
    }

    /// A label holds of a post when its probability is this or more.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }
}

pub(crate) fn share_that_holds(labels: &[bool]) -> f64 {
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
