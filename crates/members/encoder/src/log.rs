use bronca_metrics::Confusion;
use serde::{Deserialize, Serialize};

/// What the encoder of one fold reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoldReport {
    /// Counted from 1.
    pub fold: usize,
    /// Each epoch's mean over the training rows, with dropout, as the weights moved.
    pub losses: Vec<f64>,
    pub validation_loss: f64,
    /// Of the aggressive class, calling a positive margin aggressive.
    pub validation_f1: f64,
}

impl FoldReport {
    pub(crate) fn new(fold: usize, losses: Vec<f64>, margins: &[f32], labels: &[bool]) -> Self {
        let predicted: Vec<_> = margins.iter().map(|&margin| margin > 0.0).collect();
        let validation_loss = bronca_compute::logistic_loss(margins, labels);
        let validation_f1 = Confusion::of(labels, &predicted).f1();
        Self { fold, losses, validation_loss, validation_f1 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    pub folds: Vec<FoldReport>,
}
