use std::fmt;

use bronca_compute::Heads;
use bronca_metrics::Confusions;
use bronca_task::{Labels, Margins};
use serde::{Deserialize, Serialize};

/// What the encoder of one fold reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoldReport {
    /// Counted from 1.
    pub fold: usize,
    /// Each epoch's mean over the training rows, with dropout, as the weights moved.
    pub losses: Vec<f64>,
    pub validation_loss: f64,
    /// The heads' mean, before any calibration.
    pub validation_f1: f64,
}

impl FoldReport {
    pub(crate) fn new(fold: usize, losses: Vec<f64>, margins: &Margins, labels: &Labels) -> Self {
        let validation_loss = Heads::of(labels.task()).mean_loss(margins, labels);
        let validation_f1 = Confusions::at_boundary(labels, margins).mean_f1();
        Self { fold, losses, validation_loss, validation_f1 }
    }
}

impl fmt::Display for FoldReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { fold, validation_loss: loss, validation_f1: f1, .. } = self;
        write!(out, "fold {fold}: validation loss {loss:.4}, validation F1 {f1:.4}")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FoldLog {
    pub folds: Vec<FoldReport>,
}
