use smartcore::error::Failed;
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linear::logistic_regression::{LogisticRegression, LogisticRegressionParameters};

use crate::curve::share_that_holds;

/// The L2 penalty on the slope over standardised margins. It keeps the slope finite when the
/// classes are separable, and hardly moves it on a corpus of ordinary size.
const PENALTY: f64 = 0.25;
/// Margins that say nothing, or by chance the opposite, still keep their order.
pub const LEAST_SLOPE: f64 = 0.01;
/// Margins closer together than this differ by rounding alone.
const LEAST_SPREAD: f64 = 1e-6;
/// Pooling leaves the rarer class at least this many margins.
const LEAST_RUNS: usize = 2000;
/// Beyond this the logistic function rounds to 1, and no threshold could lie above it.
const LARGEST_LOGIT: f64 = 36.0;

/// The probability is `logistic(slope * margin + intercept)`, with a positive slope.
#[derive(Clone, Debug, PartialEq)]
pub struct Platt {
    pub slope: f64,
    pub intercept: f64,
}

impl Platt {
    pub fn fit(margins: &[f32], labels: &[bool]) -> Result<Self, Failed> {
        let Standardised { values, mean, spread } = standardise(margins.iter().copied());
        let (pooled, pooled_labels) = pool(values, labels);
        let (slope, intercept) = match regress(pooled, &pooled_labels)? {
            (slopes, intercept) if slopes[0] >= LEAST_SLOPE => (slopes[0], intercept),
            _ => (LEAST_SLOPE, log_odds(share_that_holds(labels))),
        };
        Ok(Self { slope: slope / spread, intercept: intercept - slope * mean / spread })
    }

    pub fn probability(&self, margin: f32) -> f64 {
        let probability = logistic(self.slope * f64::from(margin) + self.intercept);
        // Rounding must not carry a positive margin back onto the boundary.
        if margin > 0.0 { probability.max(self.just_above_boundary()) } else { probability }
    }

    /// The least probability of any positive margin.
    pub fn just_above_boundary(&self) -> f64 {
        logistic(self.intercept).next_up()
    }
}

/// Margins less their mean, in units of their spread.
pub struct Standardised {
    pub values: Vec<f64>,
    pub mean: f64,
    pub spread: f64,
}

pub fn standardise(margins: impl ExactSizeIterator<Item = f32> + Clone) -> Standardised {
    let (rows, margins) = (margins.len(), margins.map(f64::from));
    let mean = margins.clone().sum::<f64>() / rows as f64;
    let squares: f64 = margins.clone().map(|margin| (margin - mean).powi(2)).sum();
    let deviation = (squares / rows as f64).sqrt();
    let spread = if deviation < LEAST_SPREAD { 1.0 } else { deviation };
    Standardised { values: margins.map(|margin| (margin - mean) / spread).collect(), mean, spread }
}

/// On a large corpus, replaces each run of like margins of one class by its mean. That leaves the
/// fit all but unchanged, and bounds the time that it takes on its one thread.
fn pool(margins: Vec<f64>, labels: &[bool]) -> (Vec<f64>, Vec<bool>) {
    let members = labels.iter().filter(|&&label| label).count();
    let run = members.min(labels.len() - members) / LEAST_RUNS;
    if run < 2 {
        return (margins, labels.to_vec());
    }
    let runs_of = |class: bool| {
        let own = margins.iter().zip(labels).filter(|&(_, &label)| label == class);
        let mut own: Vec<f64> = own.map(|(&margin, _)| margin).collect();
        own.sort_unstable_by(f64::total_cmp);
        let mean = |run: &[f64]| (run.iter().sum::<f64>() / run.len() as f64, class);
        own.chunks(run).map(mean).collect::<Vec<_>>()
    };
    [false, true].into_iter().flat_map(runs_of).unzip()
}

pub fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit.clamp(-LARGEST_LOGIT, LARGEST_LOGIT)).exp())
}

pub fn log_odds(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}

/// A logistic regression's slopes and intercept. `columns` lie one after another.
pub fn regress(columns: Vec<f64>, labels: &[bool]) -> Result<(Vec<f64>, f64), Failed> {
    let width = columns.len() / labels.len();
    let inputs = DenseMatrix::new(labels.len(), width, columns, true)?;
    let classes: Vec<u8> = labels.iter().map(|&label| u8::from(label)).collect();
    let parameters = LogisticRegressionParameters::default().with_alpha(PENALTY);
    let fitted = LogisticRegression::fit(&inputs, &classes, parameters)?;
    Ok((fitted.coefficients().iterator(0).copied().collect(), *fitted.intercept().get((0, 0))))
}
