use bronca_features::LinearScorer;
use bronca_member::Scorer;
use bronca_task::{Failure, Margins};
use bronca_text::Normalizer;

pub struct SvmScorer(pub LinearScorer);

impl Scorer for SvmScorer {
    fn normalizer(&self) -> &Normalizer {
        self.0.normalizer()
    }

    fn margins(&self, texts: &[&str]) -> Result<Margins, Failure> {
        Ok(self.0.margins(texts))
    }
}
