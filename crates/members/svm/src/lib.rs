//! A sparse linear SVM with calibrated probabilities.
//!
//! It minimises what scikit-learn's `LinearSVC` does by default:
//! `(|w|² + b²) / 2 + Σ cost(i) * max(0, 1 - y(i) * (w·x(i) + b))²`.

mod settings;
mod solver;
mod stored;
mod svm;
mod training;

pub use settings::{ClassWeight, Settings};
pub use svm::Svm;
pub use training::{Extra, fit, solve};

#[derive(Debug, thiserror::Error)]
pub enum LinearError {
    #[error("train-svm.{key} is {value}: give {expected}")]
    Setting { key: &'static str, value: f64, expected: &'static str },
    #[error(transparent)]
    Split(#[from] bronca_split::SplitError),
    #[error(transparent)]
    Calibration(#[from] bronca_calibration::CalibrationError),
    #[error("there are {rows} rows of features but {found} {what}: give one for every row")]
    Lengths { rows: usize, found: usize, what: &'static str },
    #[error("row {row} was named, but there are only {rows}: make all inputs from one corpus")]
    NoSuchRow { row: usize, rows: usize },
    #[error("a feature's value is huge or not a number: check how the features are weighted")]
    NotFinite,
    #[error(
        "the SVM has not converged after {sweeps} passes (relative gap {gap:.1e}): \
         lower train-svm.c, raise train-svm.tolerance, or use a weighting that normalises rows"
    )]
    NotConverged { sweeps: usize, gap: f64 },
}
