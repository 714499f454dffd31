use bronca_metrics::Confusion;
use serde::{Deserialize, Serialize};

/// What one pass over the training rows reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    /// Counted from 1.
    pub epoch: usize,
    /// The mean over the training rows, with dropout, as the weights moved.
    pub loss: f64,
    pub validation_loss: f64,
    /// Of the aggressive class, calling a positive margin aggressive.
    pub validation_f1: f64,
}

impl Epoch {
    pub(crate) fn new(epoch: usize, loss: f64, margins: &[f32], labels: &[bool]) -> Self {
        let predicted: Vec<_> = margins.iter().map(|&margin| margin > 0.0).collect();
        let validation_loss = bronca_compute::logistic_loss(margins, labels);
        Self { epoch, loss, validation_loss, validation_f1: Confusion::of(labels, &predicted).f1() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EpochLog {
    pub epochs: Vec<Epoch>,
}
