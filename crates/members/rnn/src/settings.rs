use std::fmt::Display;
use std::ops::RangeInclusive;

use bronca_calibration::Threshold;
use bronca_compute::Heads;
use bronca_task::Task;
use serde::{Deserialize, Serialize};

use crate::NetworkError;

const MOST_DIMENSIONS: usize = 4096;

/// The layer that reads the word vectors beside the BiLSTM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SecondBranch {
    #[default]
    Gru,
    Cnn,
}

/// A recipe's `[train-rnn]` section. The defaults are the paper's BiLSTM+BiGRU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The layer beside the BiLSTM.
    pub second_branch: SecondBranch,
    /// Units in each direction of each recurrence.
    pub units: usize,
    /// The convolution's output channels.
    pub filters: usize,
    /// Tokens in the convolution's window.
    pub kernel_size: usize,
    /// Units in the hidden dense layer.
    pub dense_units: usize,
    /// The share of vector channels dropped from each training text.
    pub spatial_dropout: f64,
    /// The share of hidden dense units dropped in training.
    pub dropout: f64,
    /// Adam's learning rate.
    pub learning_rate: f64,
    /// Adam's epsilon.
    pub epsilon: f64,
    /// The largest norm of all gradients together.
    pub clip_norm: f64,
    /// Passes over the training rows.
    pub epochs: usize,
    /// The most texts in a step.
    pub batch_size: usize,
    /// A text is cut after this many tokens.
    pub max_tokens: usize,
    /// The share of real rows held out for the log and the calibration.
    pub validation_share: f64,
    /// With 2 or more, the calibration takes every row, from so many further networks that each
    /// left a fold out. A member of a stack needs that.
    pub calibration_folds: usize,
    /// Where a label starts to hold.
    pub threshold: Threshold,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            second_branch: SecondBranch::Gru,
            units: 600,
            filters: 332,
            kernel_size: 2,
            dense_units: 144,
            spatial_dropout: 0.2,
            dropout: 0.2,
            learning_rate: 3e-5,
            epsilon: 1e-8,
            clip_norm: 1.0,
            epochs: 13,
            batch_size: 32,
            max_tokens: 32,
            validation_share: 0.1,
            calibration_folds: 0,
            threshold: Threshold::default(),
        }
    }
}

impl Settings {
    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<(), NetworkError> {
        self.architecture(1, &Task::default()).check()?;
        within("spatial_dropout", self.spatial_dropout, 0.0..=0.99)?;
        within("dropout", self.dropout, 0.0..=0.99)?;
        within("learning_rate", self.learning_rate, 1e-12..=1e6)?;
        within("epsilon", self.epsilon, 1e-12..=1.0)?;
        within("clip_norm", self.clip_norm, 1e-6..=1e9)?;
        within("epochs", self.epochs, 1..=10_000)?;
        // Batch norm learns nothing from one text.
        within("batch_size", self.batch_size, 2..=4096)?;
        within("calibration_folds", self.calibration_folds, 0..=100)?;
        within("validation_share", self.validation_share, 0.01..=0.5)
    }

    /// The network that these settings describe, over word vectors of so many dimensions.
    pub fn architecture(&self, dimensions: usize, task: &Task) -> Architecture {
        let Self { second_branch, units, filters, kernel_size, dense_units, max_tokens, .. } =
            *self;
        Architecture {
            second_branch,
            dimensions,
            units,
            filters,
            kernel_size,
            dense_units,
            max_tokens,
            heads: Heads::of(task),
        }
    }
}

/// The settings that scoring needs too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Architecture {
    pub second_branch: SecondBranch,
    pub dimensions: usize,
    pub units: usize,
    pub filters: usize,
    pub kernel_size: usize,
    pub dense_units: usize,
    pub max_tokens: usize,
    pub heads: Heads,
}

impl Architecture {
    pub(crate) fn check(&self) -> Result<(), NetworkError> {
        if !(1..=MOST_DIMENSIONS).contains(&self.dimensions) {
            return Err(NetworkError::Dimensions { found: self.dimensions, most: MOST_DIMENSIONS });
        }
        within("heads", self.heads.count(), 1..=4096)?;
        within("units", self.units, 1..=2048)?;
        within("filters", self.filters, 1..=4096)?;
        within("kernel_size", self.kernel_size, 1..=32)?;
        within("dense_units", self.dense_units, 1..=4096)?;
        within("max_tokens", self.max_tokens, 1..=1024)
    }
}

fn within<T: PartialOrd + Display>(
    key: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), NetworkError> {
    if range.contains(&value) {
        return Ok(());
    }
    let allowed = format!("from {} to {}", range.start(), range.end());
    Err(NetworkError::Setting { key, value: value.to_string(), allowed })
}
