//! Another service's attribute or category, in terms of our labels.

use bronca_task::Task;

use crate::scored::ScoredPost;

/// Labels are named as in the ready models, and any model that has such names serves.
#[derive(Clone, Copy)]
pub enum Meaning {
    /// With the highest of their probabilities.
    AnyOf(&'static [&'static str]),
    /// With the lowest of their probabilities.
    AllOf(&'static [&'static str]),
}

/// A meaning, with its labels found among a model's heads.
pub struct Judge {
    meaning: Meaning,
    heads: Vec<usize>,
}

impl Meaning {
    /// Fails with a label that the task lacks.
    pub fn judge(self, task: &Task) -> Result<Judge, &'static str> {
        let (Self::AnyOf(labels) | Self::AllOf(labels)) = self;
        let heads = labels.iter().map(|&label| task.label_meaning(label).ok_or(label));
        Ok(Judge { meaning: self, heads: heads.collect::<Result<_, _>>()? })
    }
}

impl Judge {
    pub fn probability(&self, post: &ScoredPost) -> f64 {
        let probabilities = self.heads.iter().map(|&head| post.probability(head));
        match self.meaning {
            Meaning::AnyOf(_) => probabilities.fold(0.0, f64::max),
            Meaning::AllOf(_) => probabilities.fold(1.0, f64::min),
        }
    }

    pub fn holds(&self, post: &ScoredPost) -> bool {
        let mut verdicts = self.heads.iter().map(|&head| post.holds(head));
        match self.meaning {
            Meaning::AnyOf(_) => verdicts.any(|holds| holds),
            Meaning::AllOf(_) => verdicts.all(|holds| holds),
        }
    }
}

/// Why `asker` cannot be answered by a model of this task.
pub fn lacking(asker: &str, label: &str, task: &Task) -> String {
    format!(
        "{asker} needs a model with the label `{label}`, and this one tells {}: ask /v1/score, or \
         serve a ready model",
        task.heads().join(", ")
    )
}
