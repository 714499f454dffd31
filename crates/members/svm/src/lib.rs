//! A sparse linear SVM with calibrated probabilities, with a plane for each head.
//!
//! Each minimises what scikit-learn's `LinearSVC` does by default:
//! `(|w|² + b²) / 2 + Σ cost(i) * max(0, 1 - y(i) * (w·x(i) + b))²`.

mod addition;
mod classifier;
mod joined;
mod member;
mod plane;
mod scoring;
mod settings;
mod solver;
mod svm;
mod training;

pub use addition::Addition;
pub use classifier::{Counted, LinearClassifier, Sections};
pub use member::KIND;
pub use plane::Plane;
pub use settings::{ClassWeight, Settings};
pub use svm::Svm;
pub use training::{Problem, fit, solve};

#[derive(Debug, thiserror::Error)]
pub enum LinearError {
    #[error("train-svm.{key} is {value}: give {expected}")]
    Setting { key: &'static str, value: f64, expected: &'static str },
    #[error(transparent)]
    Split(#[from] bronca_split::SplitError),
    #[error(transparent)]
    Calibration(#[from] bronca_calibration::CalibrationError),
    #[error(transparent)]
    Features(#[from] bronca_features::FeatureError),
    #[error(transparent)]
    Balance(#[from] bronca_resample::ResampleError),
    #[error(transparent)]
    Stopped(bronca_task::Failure),
    #[error("there are {rows} rows of features but {labels} labels: give one for every row")]
    Lengths { rows: usize, labels: usize },
    #[error("a feature's value is huge or not a number: check how the features are weighted")]
    NotFinite,
    #[error(
        "the SVM has not converged after {sweeps} passes (relative gap {gap:.1e}): \
         lower train-svm.c, raise train-svm.tolerance, or use a weighting that normalises rows"
    )]
    NotConverged { sweeps: usize, gap: f64 },
}
