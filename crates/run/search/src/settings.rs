use serde::{Deserialize, Serialize};

use crate::SearchError;

/// The `[search]` section of a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Whether to search. If not, the recipe trains as it stands.
    pub enabled: bool,
    /// How many random trials come first, and the most neighbours that a step tries.
    pub sample: usize,
    /// The folds over which a trial is scored.
    pub folds: usize,
    /// No trial starts after this many seconds. 0 sets no limit.
    pub seconds: f64,
    /// Climbing stops when a step gains less F1 than this.
    pub min_gain: f64,
    /// Families that go on top of `featurize.families`.
    pub added_families: Vec<String>,
    /// How the added families are chosen.
    pub added: Added,
    /// For each section and key, a list of values or `{ subsets_of = [...], at_most = N }`.
    pub space: toml::Table,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Added {
    /// The climb adds and removes them one by one.
    Optimised,
    /// All join the best trial once the search is over.
    Static,
    None,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: true,
            sample: 32,
            folds: 5,
            seconds: 0.0,
            min_gain: 0.001,
            added_families: Vec::new(),
            added: Added::Optimised,
            space: toml::Table::new(),
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), SearchError> {
        let refuse = |key, value, expected| Err(SearchError::Setting { key, value, expected });
        if !(1..=100_000).contains(&self.sample) {
            return refuse("sample", self.sample as f64, "a number from 1 to 100,000");
        }
        if self.folds < 2 {
            return refuse("folds", self.folds as f64, "2 or more");
        }
        if self.seconds.is_nan() || self.seconds < 0.0 {
            return refuse("seconds", self.seconds, "a number of seconds, or 0 for no limit");
        }
        if !(0.0..=1.0).contains(&self.min_gain) {
            return refuse("min_gain", self.min_gain, "a number from 0 to 1");
        }
        Ok(())
    }
}
