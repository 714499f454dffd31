use arrow_array::RecordBatch;
use bronca_task::{Failure, Margins};
use bronca_text::Normalizer;

/// How much of a text a member reads in one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// It finds no token, so its margins say nothing of this text.
    Nothing,
    All,
    /// The text runs past its window.
    Start,
}

/// A member made ready to go from raw text to margins. Threads may share it.
pub trait Scorer: Send + Sync {
    fn normalizer(&self) -> &Normalizer;

    /// No bit of a text's margins depends on the other texts or on the thread count.
    fn margins(&self, texts: &[&str]) -> Result<Margins, Failure>;

    /// The same for posts in a table, of whose other columns it may need some.
    fn margins_of_rows(&self, texts: &[&str], _others: &RecordBatch) -> Result<Margins, Failure> {
        self.margins(texts)
    }

    /// A model cuts a text into parts until each is read to its end.
    fn coverage(&self, _text: &str) -> Coverage {
        Coverage::All
    }
}
