//! A table of a community's own words: each with its kind, and slang with its meaning.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::excerpt;
use crate::{InputError, LabelNeed, PostReader, Problem, ReadOptions, names};

const WORD: &str = "word,words,phrase,term,palabra,palabras,frase,término,expresión";
const KIND: &str = "kind,type,class,category,tipo,clase,categoría";
const MEANING: &str = "meaning,means,significado,significa,equivale";
const SHAPE: &str = "a table of words has a header row with the columns word, kind (insult, slang \
    or harmless) and, for slang, meaning; or palabra, tipo (insulto, jerga or inofensivo) and significado";
/// The words become settings, which every artifact carries whole.
const MOST_WORDS: usize = 20_000;

/// In the shape of a recipe's `[normalize.words]`.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct WordTable {
    pub insults: BTreeSet<String>,
    pub harmless: BTreeSet<String>,
    pub slang: BTreeMap<String, String>,
}

#[derive(Debug, thiserror::Error)]
pub enum WordTableError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{}: {reason}; {SHAPE}", path.display())]
    Table { path: PathBuf, reason: String },
}

impl WordTable {
    pub fn read(path: &Path) -> Result<Self, WordTableError> {
        let fault = |reason: String| WordTableError::Table { path: path.to_owned(), reason };
        let options = ReadOptions { text_column: Some(WORD.into()), ..Default::default() };
        let reader = match PostReader::open(path, &options, LabelNeed::Ignored) {
            Err(error) if matches!(error.problem, Problem::WhichColumn { .. }) => {
                return Err(fault("it has no single column of words".into()));
            }
            opened => opened?,
        };
        let kind = reader.column(KIND, "--words")?;
        let kind = kind.ok_or_else(|| fault("it has no column of kinds".into()))?;
        let meaning = reader.column(MEANING, "--words")?;

        let mut table = Self::default();
        for posts in reader {
            let posts = posts?;
            let cells = |column| posts.cells(column).map_err(|problem| fault(problem.to_string()));
            let (kinds, meanings) = (cells(kind)?, meaning.map(cells).transpose()?);
            for row in 0..posts.len() {
                let meaning = meanings.as_ref().map_or("", |meanings| meanings.value(row));
                let cells = [posts.texts.value(row), kinds.value(row), meaning];
                table.add(cells.map(str::trim)).map_err(fault)?;
            }
            if table.len() > MOST_WORDS {
                return Err(fault(format!("it lists more than {MOST_WORDS} words")));
            }
        }
        if table.len() == 0 { Err(fault("it lists no words".into())) } else { Ok(table) }
    }

    fn len(&self) -> usize {
        self.insults.len() + self.harmless.len() + self.slang.len()
    }

    fn add(&mut self, [word, kind, meaning]: [&str; 3]) -> Result<(), String> {
        let [shown, shown_kind] = [word, kind].map(|cell| format!("{:?}", excerpt(cell)));
        match names::fold(kind).as_str() {
            "" if word.is_empty() => {}
            _ if word.is_empty() => return Err(format!("a row of {shown_kind} has no word")),
            "insult" | "insults" | "insulto" | "insultos" | "ofensa" | "ofensivo" => {
                self.insults.insert(word.to_owned());
            }
            "harmless" | "name" | "inofensivo" | "inofensiva" | "nombre" => {
                self.harmless.insert(word.to_owned());
            }
            "slang" | "jerga" | "modismo" | "abreviatura" => {
                if meaning.is_empty() {
                    return Err(format!("the slang {shown} has no meaning"));
                }
                let earlier = self.slang.insert(word.to_owned(), meaning.to_owned());
                if earlier.is_some_and(|earlier| earlier != meaning) {
                    return Err(format!("the slang {shown} has two meanings"));
                }
            }
            "" => return Err(format!("{shown} has no kind")),
            _ => return Err(format!("{shown} is of the unknown kind {shown_kind}")),
        }
        Ok(())
    }
}
