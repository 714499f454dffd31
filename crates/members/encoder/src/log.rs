use std::fmt;

use bronca_metrics::Confusions;
use bronca_task::Labels;
use serde::{Deserialize, Serialize};

use crate::into_slopes;

/// What the encoder of one fold reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoldReport {
    /// Counted from 1.
    pub fold: usize,
    /// Each epoch's mean over the training rows, with dropout, as the weights moved.
    pub losses: Vec<f64>,
    pub validation_loss: f64,
    /// The heads' mean, where a label holds if its logit is positive, and a class if its is highest.
    pub validation_f1: f64,
}

impl FoldReport {
    pub(crate) fn new(
        fold: usize,
        losses: Vec<f64>,
        mut logits: Vec<f32>,
        labels: &Labels,
    ) -> Self {
        let task = labels.task();
        let mut confusions = Confusions::new(task.width());
        confusions.add(labels, |row, head| {
            let logits = &logits[row * task.width()..][..task.width()];
            match task.is_classes() {
                true => logits.iter().all(|&other| other <= logits[head]),
                false => logits[head] > 0.0,
            }
        });
        let validation_loss = into_slopes(labels, &mut logits);
        Self { fold, losses, validation_loss, validation_f1: confusions.mean_f1() }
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
