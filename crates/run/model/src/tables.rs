//! Scores posts that come with other columns, which a model made from an edited table may need.

use arrow_array::RecordBatch;
use bronca_task::{Margins, Scores};

use crate::{Model, ModelError};

impl Model {
    /// False if it learned from a user's own tokens or columns.
    pub fn reads_raw_text(&self) -> bool {
        self.reads_raw_text
    }

    /// `others` has a row for each text. A model that needs it reads each post whole, as it learned
    /// them, since those columns cannot be cut into passages.
    pub fn score_rows(&self, texts: &[&str], others: &RecordBatch) -> Result<Scores, ModelError> {
        if self.reads_raw_text {
            return self.score(texts);
        }
        let mut sums = Margins::zeros((texts.len(), self.task().width()));
        for (member, weights) in self.members.iter().zip(self.weights.rows()) {
            sums += &(member.margins_of_rows(texts, others)? * weights);
        }
        Ok(self.calibration.scores(&sums))
    }
}
