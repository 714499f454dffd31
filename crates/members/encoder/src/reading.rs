//! From posts as typed to their margins.

use bronca_member::{Coverage, Scorer};
use bronca_task::{Failure, Margins};
use bronca_text::{Document, Normalizer};

use crate::EncoderScorer;

pub struct EncoderReader {
    pub normalizer: Normalizer,
    pub scorer: EncoderScorer,
}

impl Scorer for EncoderReader {
    fn normalizer(&self) -> &Normalizer {
        &self.normalizer
    }

    fn margins(&self, texts: &[&str]) -> Result<Margins, Failure> {
        let documents = self.normalizer.normalize_all(texts);
        Ok(self.scorer.margins(&Vec::from_iter(documents.iter().map(Document::text)))?)
    }

    fn coverage(&self, text: &str) -> Coverage {
        match self.normalizer.normalize(text).text() {
            "" => Coverage::Nothing,
            text if self.scorer.reads_all_of(text) => Coverage::All,
            _ => Coverage::Start,
        }
    }
}
