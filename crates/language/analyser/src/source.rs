//! The data files as text, and what their parsers share.

use std::borrow::Cow;
use std::collections::BTreeMap;

const BUILT_IN: [(&str, &str); 15] = [
    ("adjectives.tsv", include_str!("../data/adjectives.tsv")),
    ("adverbs.tsv", include_str!("../data/adverbs.tsv")),
    ("clitics.tsv", include_str!("../data/clitics.tsv")),
    ("context.tsv", include_str!("../data/context.tsv")),
    ("contractions.tsv", include_str!("../data/contractions.tsv")),
    ("endings.tsv", include_str!("../data/endings.tsv")),
    ("forms.tsv", include_str!("../data/forms.tsv")),
    ("guesses.tsv", include_str!("../data/guesses.tsv")),
    ("names.tsv", include_str!("../data/names.tsv")),
    ("nouns.tsv", include_str!("../data/nouns.tsv")),
    ("paradigms.tsv", include_str!("../data/paradigms.tsv")),
    ("prefixes.tsv", include_str!("../data/prefixes.tsv")),
    ("suffixes.tsv", include_str!("../data/suffixes.tsv")),
    ("tags.tsv", include_str!("../data/tags.tsv")),
    ("verbs.tsv", include_str!("../data/verbs.tsv")),
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum DataError {
    #[error("the analyser's {0} is missing")]
    MissingFile(&'static str),
    #[error("the analyser's tags.tsv must define `{0}`")]
    MissingTag(&'static str),
    #[error("the analyser's {file}, line {line}: {problem}")]
    Line { file: &'static str, line: usize, problem: String },
}

/// Each data file's text, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sources(pub BTreeMap<String, Cow<'static, str>>);

impl Sources {
    pub fn built_in() -> Self {
        Self(BUILT_IN.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect())
    }

    /// Gives `parse` the columns of each line that is not a comment. Columns left off are empty.
    pub fn each_row<'a, const COLUMNS: usize>(
        &'a self,
        file: &'static str,
        mut parse: impl FnMut([&'a str; COLUMNS]) -> Result<(), String>,
    ) -> Result<(), DataError> {
        let text = self.0.get(file).ok_or(DataError::MissingFile(file))?;
        for (index, line) in text.lines().enumerate() {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let mut cells = line.split('\t');
            let row = std::array::from_fn(|_| cells.next().unwrap_or_default());
            let parsed = match cells.next() {
                Some(extra) => {
                    Err(format!("`{extra}` is a column too many; the most is {COLUMNS}"))
                }
                None => parse(row),
            };
            parsed.map_err(|problem| DataError::Line { file, line: index + 1, problem })?;
        }
        Ok(())
    }
}

/// Reads a score. An empty cell is 0.
pub(crate) fn score(cell: &str) -> Result<i8, String> {
    if cell.is_empty() {
        return Ok(0);
    }
    cell.parse().map_err(|_| format!("the score `{cell}` must be a whole number from -128 to 127"))
}
