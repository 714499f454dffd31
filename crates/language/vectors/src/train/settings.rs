//! The `[embed]` section of a recipe.

use std::fmt::Display;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::TrainError;
use crate::keys::is_bucket;
use crate::limits::{MAX_DIMENSIONS, MAX_ROWS, MAX_SUBWORD_LENGTH};
use crate::{Layout, Subwords};

pub(super) const MAX_NEGATIVES: usize = 31;
const MAX_WINDOW: usize = 50;
const MAX_EPOCHS: usize = 10_000;

/// How word vectors are trained. Vectors read from a file are used as they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Values in a vector.
    pub dimensions: usize,
    /// Passes over the text.
    pub epochs: usize,
    /// The first step's size, which falls linearly to zero.
    pub learning_rate: f64,
    /// The farthest neighbour that a word predicts, on each side.
    pub window: usize,
    /// Random words set against each true neighbour.
    pub negatives: usize,
    /// Rarer words are not trained on, and get their vectors from their subwords.
    pub min_count: usize,
    /// Words that make up more than this share of the text are thinned out.
    pub sampling: f64,
    /// The shortest character n-gram.
    pub min_subword: u8,
    /// The longest character n-gram; 0 turns subwords off.
    pub max_subword: u8,
    /// How many buckets the n-grams are hashed into. Only those in use take space.
    pub buckets: u32,
    /// The root mean square of the values in running text, once whitened; 0 leaves them as trained.
    pub scale: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dimensions: 100,
            epochs: 10,
            learning_rate: 0.1,
            window: 10,
            negatives: 5,
            min_count: 2,
            sampling: 1e-3,
            min_subword: 3,
            max_subword: 5,
            buckets: 2_000_000,
            scale: 1.0,
        }
    }
}

impl Settings {
    /// Refuses a value out of range. [`train`](crate::train) does so too.
    pub fn check(&self) -> Result<(), TrainError> {
        within("dimensions", self.dimensions, 1, MAX_DIMENSIONS)?;
        within("epochs", self.epochs, 1, MAX_EPOCHS)?;
        within("learning_rate", self.learning_rate, 1e-6, 1e6)?;
        within("window", self.window, 1, MAX_WINDOW)?;
        within("negatives", self.negatives, 1, MAX_NEGATIVES)?;
        within("min_count", self.min_count, 1, 1_000_000)?;
        within("sampling", self.sampling, 1e-8, 1.0)?;
        within("max_subword", self.max_subword, 0, MAX_SUBWORD_LENGTH)?;
        if self.max_subword > 0 {
            within("min_subword", self.min_subword, 1, self.max_subword)?;
            within("buckets", self.buckets as usize, 1, MAX_ROWS)?;
        }
        within("scale", self.scale, 0.0, 100.0)
    }

    /// The layout of a table that has lost its own. Any subword buckets are taken to be these settings'.
    pub fn layout_of(&self, dimensions: usize, keys: &[&str]) -> Layout {
        let has_buckets = keys.iter().any(|key| is_bucket(key));
        Layout { dimensions, subwords: self.layout().subwords.filter(|_| has_buckets) }
    }

    pub(super) fn layout(&self) -> Layout {
        let (min_length, max_length) = (self.min_subword, self.max_subword);
        let buckets = NonZeroU32::new(self.buckets).filter(|_| max_length > 0);
        let subwords = buckets.map(|buckets| Subwords { min_length, max_length, buckets });
        Layout { dimensions: self.dimensions, subwords }
    }
}

fn within<T>(key: &'static str, value: T, min: T, max: T) -> Result<(), TrainError>
where
    T: PartialOrd + Display,
{
    if min <= value && value <= max {
        return Ok(());
    }
    Err(TrainError::Setting { key, value: value.to_string(), range: format!("{min} to {max}") })
}
