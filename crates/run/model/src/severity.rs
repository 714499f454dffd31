//! What makes one passage worse than another.
//!
//! Each label takes its own worst passage. Classes share one: the passage that most surely has a
//! class other than the calm one, which is the class that the model gives to small talk.

use std::ops::Range;

use bronca_calibration::{Calibration, Curve};
use ndarray::{ArrayView1, ArrayViewMut1};

use crate::passages::Passage;

/// A class describes a post as a whole, so a passage has to be the surer to overrule it.
const CLASS_HANDICAP: f64 = 1.0;

/// A threshold set high, for precision, must not put a short post's passages out of reach: the
/// search for them was tuned on thresholds near this one.
const STRICTEST_THRESHOLD: f64 = 0.4;

pub const SMALL_TALK: [&str; 3] = [
    "Buenos días, que tengan una bonita semana",
    "Mañana abre la biblioteca a las nueve",
    "Muchas gracias por el video, me gustó mucho",
];

/// One head's calibration as it was trained, so that no adjustment changes a post's margins.
struct Scale {
    slope: f64,
    /// By how much the log-odds of a margin of 0 pass the threshold's.
    intercept: f64,
}

impl Scale {
    fn of(curve: &Curve) -> Self {
        let log_odds = |probability: f64| {
            let probability = probability.clamp(1e-9, 1.0 - 1e-9);
            (probability / (1.0 - probability)).ln()
        };
        let threshold = curve.threshold().min(STRICTEST_THRESHOLD);
        let intercept = log_odds(curve.probability(0.0)) - log_odds(threshold);
        Self { slope: curve.slope(), intercept }
    }
}

pub struct Severity {
    scales: Vec<Scale>,
    pub calm_class: Option<usize>,
}

impl Severity {
    pub fn new(calibration: &Calibration) -> Self {
        Self { scales: calibration.curves().iter().map(Scale::of).collect(), calm_class: None }
    }

    /// The sets of heads that share a worst passage.
    pub fn concerns(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (heads, size) = (self.scales.len(), self.calm_class.map_or(1, |_| self.scales.len()));
        (0..heads).step_by(size).map(move |first| first..first + size)
    }

    /// By how much the log-odds of the worst of these heads pass its threshold's.
    pub fn excess(&self, heads: Range<usize>, margins: ArrayView1<f32>) -> f64 {
        let excess = |head: usize| {
            self.scales[head].slope * f64::from(margins[head]) + self.scales[head].intercept
        };
        heads.filter(|&head| Some(head) != self.calm_class).map(excess).fold(f64::MIN, f64::max)
    }

    pub fn handicap(&self, passage: &Passage) -> f64 {
        passage.handicap + self.calm_class.map_or(0.0, |_| CLASS_HANDICAP)
    }

    /// Gives these heads a passage's margins, moved towards calm by its handicap.
    pub fn assign(
        &self,
        heads: Range<usize>,
        mut post: ArrayViewMut1<f32>,
        passage: ArrayView1<f32>,
        handicap: f64,
    ) {
        for head in heads {
            let slope = self.scales[head].slope;
            let shift = if slope > 0.0 { (handicap / slope) as f32 } else { 0.0 };
            post[head] = passage[head] + if Some(head) == self.calm_class { shift } else { -shift };
        }
    }
}
