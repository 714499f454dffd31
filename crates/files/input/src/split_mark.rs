//! The words with which a table says what each row is for.

use crate::names::fold;

/// The usual names of that column, best first, as [`PostReader::column`](crate::PostReader::column) takes them.
pub const SPLIT_COLUMNS: &str = "split,partition,particion";

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitMark {
    Train,
    #[value(alias = "val", alias = "validation")]
    Dev,
    Test,
    Excluded,
}

/// A cell with words for two marks, such as `dev-test`, takes the one that is listed first.
#[rustfmt::skip]
const WORDS: [(SplitMark, &[&str]); 4] = [
    (SplitMark::Excluded, &["exclude", "excluded", "excluida", "excluido"]),
    (SplitMark::Test, &["eval", "evaluacion", "evaluation", "held", "heldout", "hold", "holdout", "prueba", "pruebas", "test", "testing"]),
    (SplitMark::Dev, &["desarrollo", "dev", "devel", "development", "val", "valid", "validacion", "validate", "validation"]),
    (SplitMark::Train, &["entrenamiento", "entrenar", "train", "training"]),
];

impl SplitMark {
    /// Reads `Test`, `test_2020` and `prueba` alike.
    pub fn of(cell: &str) -> Option<Self> {
        let cell = fold(cell);
        let words = Vec::from_iter(cell.split(|letter: char| !letter.is_alphabetic()));
        let found = WORDS.iter().find(|(_, known)| words.iter().any(|word| known.contains(word)));
        found.map(|(mark, _)| *mark)
    }
}
