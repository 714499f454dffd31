use bronca_member::{Coverage, Scorer};
use bronca_task::{Failure, Margins};
use bronca_text::Normalizer;

use crate::{NetworkScorer, Vectors};

/// From raw text to margins. The network reads a text's first `max_tokens` tokens.
pub struct RnnScorer {
    pub normalizer: Normalizer,
    pub vectors: Vectors,
    pub network: NetworkScorer,
    pub max_tokens: usize,
}

impl Scorer for RnnScorer {
    fn normalizer(&self) -> &Normalizer {
        &self.normalizer
    }

    fn margins(&self, texts: &[&str]) -> Result<Margins, Failure> {
        let sequences = self.vectors.encode(&self.normalizer.normalize_all(texts))?;
        Ok(self.network.margins(&sequences)?)
    }

    fn coverage(&self, text: &str) -> Coverage {
        match self.normalizer.normalize(text).tokens().len() {
            0 => Coverage::Nothing,
            tokens if tokens <= self.max_tokens => Coverage::All,
            _ => Coverage::Start,
        }
    }
}
