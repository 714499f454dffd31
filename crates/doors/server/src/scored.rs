//! One post's scores, as JSON shows them.

use std::sync::Arc;

use bronca_task::{ScoreColumn, Scores};
use serde::Serialize;

/// A row of the batch that the post was scored in.
pub struct ScoredPost {
    batch: Arc<Scores>,
    row: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum ScoreCell<'a> {
    Probability(f64),
    Verdict(bool),
    Class(Option<&'a str>),
}

impl ScoredPost {
    pub fn each_of(batch: Scores) -> Vec<Self> {
        let batch = Arc::new(batch);
        (0..batch.len()).map(|row| Self { batch: Arc::clone(&batch), row }).collect()
    }

    pub fn probability(&self, head: usize) -> f64 {
        self.batch.probabilities[(self.row, head)]
    }

    pub fn holds(&self, head: usize) -> bool {
        self.batch.verdicts[(self.row, head)]
    }

    pub fn cell(&self, column: ScoreColumn) -> ScoreCell<'_> {
        match column {
            ScoreColumn::Probability(head) => ScoreCell::Probability(self.probability(head)),
            ScoreColumn::Verdict(head) => ScoreCell::Verdict(self.holds(head)),
            ScoreColumn::Class => ScoreCell::Class(self.batch.class(self.row)),
        }
    }
}
