use bronca_task::{Failure, Margins};
use bronca_text::Normalizer;

/// A member made ready to go from raw text to margins. Threads may share it.
pub trait Scorer: Send + Sync {
    fn normalizer(&self) -> &Normalizer;

    /// No bit of a text's margins depends on the other texts or on the thread count.
    fn margins(&self, texts: &[&str]) -> Result<Margins, Failure>;
}
