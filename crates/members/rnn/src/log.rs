use std::fmt;

use bronca_compute::Heads;
use bronca_metrics::Confusions;
use bronca_task::{Labels, Margins};
use serde::{Deserialize, Serialize};

/// What one pass over the training rows reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    /// Counted from 1.
    pub epoch: usize,
    /// The mean over the training rows, with dropout, as the weights moved.
    pub loss: f64,
    pub validation_loss: f64,
    /// The heads' mean, taking each label with a positive margin, or the class with the highest.
    pub validation_f1: f64,
}

impl Epoch {
    pub(crate) fn new(epoch: usize, loss: f64, margins: &Margins, labels: &Labels) -> Self {
        let confusions = Confusions::at_boundary(labels, margins);
        let validation_loss = Heads::of(labels.task()).mean_loss(margins, labels);
        Self { epoch, loss, validation_loss, validation_f1: confusions.mean_f1() }
    }
}

impl fmt::Display for Epoch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { epoch, loss, validation_loss, validation_f1 } = self;
        write!(
            formatter,
            "epoch {epoch}: loss {loss:.4}, validation loss {validation_loss:.4}, \
             validation F1 {validation_f1:.4}"
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EpochLog {
    pub epochs: Vec<Epoch>,
}
