use anyhow::Result;
use bronca_artifact::{Artifact, ArtifactError, CORPUS, Roles, fingerprint};
use bronca_input::LabelNeed;
use bronca_table::Table;

use crate::{Source, TestRows};

/// A whole corpus in memory.
#[derive(Default)]
pub struct Corpus {
    pub ids: Vec<String>,
    pub texts: Vec<String>,
    pub roles: Roles,
}

impl Corpus {
    /// Reads a user's labelled file, exactly as the stage would.
    pub fn ingest(source: &Source, tests: &TestRows, seed: u64) -> Result<Self> {
        let mut corpus = Self::default();
        corpus.roles = source.read(LabelNeed::Required, tests, seed, |posts| {
            corpus.ids.extend(posts.ids.iter().flatten().map(str::to_owned));
            corpus.texts.extend(posts.texts.iter().flatten().map(str::to_owned));
            Ok(())
        })?;
        Ok(corpus)
    }

    /// A corpus that the stage wrote, with its split; any other file is all training rows.
    pub fn load_or_ingest(source: &Source) -> Result<Self> {
        let input = source.paths().next().filter(|path| path.is_file());
        match input.map(|path| Artifact::open_as(path, CORPUS)) {
            Some(Ok(artifact)) => Ok(Self::load(&artifact)?),
            None | Some(Err(ArtifactError::Foreign { .. })) => {
                Self::ingest(source, &TestRows::default(), 0)
            }
            Some(Err(error)) => Err(error.into()),
        }
    }

    pub fn load(artifact: &Artifact) -> Result<Self, ArtifactError> {
        artifact.decode(|table| {
            let roles = Roles::from_columns(&artifact.origin().task, table)?;
            Ok(Self { ids: table.column("id")?, texts: table.column("text")?, roles })
        })
    }

    pub fn texts_of(&self, rows: &[usize]) -> Vec<&str> {
        rows.iter().map(|&row| self.texts[row].as_str()).collect()
    }

    /// A checksum of all that training sees, whatever form the file had.
    pub fn fingerprint(&self) -> String {
        let texts = Table::new().with_texts("text", self.texts.iter().map(String::as_str));
        fingerprint(&self.roles.add_columns(texts, 0..self.texts.len()))
    }
}
