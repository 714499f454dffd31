use bronca_member::Scorer;
use bronca_task::{Failure, Margins};
use bronca_text::Normalizer;

use crate::{NetworkScorer, Vectors};

/// From raw text to margins. The network reads a text's first `max_tokens` tokens.
pub struct RnnScorer {
    pub normalizer: Normalizer,
    pub vectors: Vectors,
    pub network: NetworkScorer,
}

impl Scorer for RnnScorer {
    fn normalizer(&self) -> &Normalizer {
        &self.normalizer
    }

    fn margins(&self, texts: &[&str]) -> Result<Margins, Failure> {
        let sequences = self.vectors.encode(&self.normalizer.normalize_all(texts))?;
        Ok(self.network.margins(&sequences)?)
    }
}
