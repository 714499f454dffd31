use std::fmt;

use toml::Value;

/// Every trial of a search, in the search's fixed order.
#[derive(Clone, Debug, PartialEq)]
pub struct TrialLog {
    /// Identifies the rows, the seed and the recipe, so that only the same search resumes from it.
    pub(crate) fingerprint: String,
    pub(crate) keys: Vec<String>,
    pub(crate) trials: Vec<Trial>,
    pub(crate) out_of_time: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub phase: Phase,
    /// One for each of the log's keys.
    pub values: Vec<Value>,
    /// The heads' mean F1 on the pooled folds, or why the trial failed.
    pub score: Result<f64, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Random points.
    Sample,
    /// Hill climbing over the sets of families.
    Sets,
    /// Hill climbing over one of the other settings at a time.
    Settings,
    /// The best point with all the added families.
    Static,
}

impl TrialLog {
    /// The searched settings, such as `train-svm.c`.
    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    /// Whether `search.seconds` cut the search short.
    pub fn out_of_time(&self) -> bool {
        self.out_of_time
    }

    /// The trial whose settings are trained: the static one if there is one, and else the best.
    pub fn winner(&self) -> Option<&Trial> {
        self.trials.last().filter(|last| last.phase == Phase::Static).or_else(|| self.best())
    }

    /// The first trial with the highest score.
    pub fn best(&self) -> Option<&Trial> {
        self.best_position().map(|(position, _)| &self.trials[position])
    }

    pub(crate) fn best_position(&self) -> Option<(usize, f64)> {
        let trials = self.trials.iter().enumerate();
        let scored = trials.filter_map(|(at, trial)| Some((at, *trial.score.as_ref().ok()?)));
        scored.reduce(|best, next| if next.1 > best.1 { next } else { best })
    }
}

impl Phase {
    pub(crate) const ALL: [Self; 4] = [Self::Sample, Self::Sets, Self::Settings, Self::Static];
}

impl fmt::Display for Phase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Sample => "sample",
            Self::Sets => "sets",
            Self::Settings => "settings",
            Self::Static => "static",
        })
    }
}
