//! A corpus in memory, and what it records of the files that it came from.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::Range;

use anyhow::{Result, ensure};
use bronca_artifact::{
    Artifact, ArtifactError, Cells, Origin, OwnColumns, Roles, Split, fingerprint,
};
use bronca_input::{LabelNeed, Posts};
use bronca_table::Table;
use serde::{Deserialize, Serialize};

use crate::reading::CorpusFacts;
use crate::{Source, TestRows, note};

/// For reports. It is no part of a corpus's origin, and so does not reach a model.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CorpusHeader {
    pub inputs: Vec<InputFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InputFile {
    /// Without its folder.
    pub name: String,
    /// The columns, or the file, that its labels came from.
    pub labels: Vec<String>,
    pub is_test: bool,
}

impl CorpusHeader {
    /// Empty for a corpus that records none.
    pub fn of(corpus: &Artifact) -> Self {
        corpus.header().unwrap_or_default()
    }
}

impl Display for CorpusHeader {
    /// As in `train.csv (HS, TR), tested on test.csv (HS)`.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (at, InputFile { name, labels, is_test }) in self.inputs.iter().enumerate() {
            let comma = if at > 0 { ", " } else { "" };
            let role = if *is_test { "tested on " } else { "" };
            let labels =
                if labels.is_empty() { "unlabelled".to_owned() } else { labels.join(", ") };
            write!(out, "{comma}{role}{name} ({labels})")?;
        }
        Ok(())
    }
}

/// A whole corpus in memory.
#[derive(Default)]
pub struct Corpus {
    pub ids: Vec<String>,
    pub texts: Vec<String>,
    pub roles: Roles,
    pub header: CorpusHeader,
    /// Each file's name and rows, if it was read from them just now.
    pub files: Vec<(String, Range<usize>)>,
    is_sample: bool,
}

/// The origin of a corpus with these roles, or of what `stage` makes straight from one.
pub fn corpus_origin(stage: &str, roles: &Roles, sample: bool) -> Origin {
    let (task, unlabelled) = (roles.labels.task().clone(), roles.unlabelled().count());
    Origin { sample, task, unlabelled, ..Origin::new(stage) }
}

impl Corpus {
    /// For training, so some row has to be left for that.
    pub fn ingest(source: &Source, tests: &TestRows, seed: u64) -> Result<Self> {
        let corpus = Self::read(source, tests, seed, |_| Ok(()))?;
        corpus.require_training_rows(source).map(|()| corpus)
    }

    pub fn require_training_rows(&self, source: &Source) -> Result<()> {
        ensure!(
            self.roles.rows(Split::Train).next().is_some(),
            "every row of {} is a test row, is grouped with one, or is excluded: none is left to train on",
            source.name()
        );
        Ok(())
    }

    /// Reads labelled files, exactly as the stage would. Any of them may be a corpus that it wrote.
    /// `look` sees each batch, with the columns that are not kept.
    pub fn read(
        source: &Source,
        tests: &TestRows,
        seed: u64,
        mut look: impl FnMut(&Posts) -> Result<()> + Send,
    ) -> Result<Self> {
        let (mut ids, mut texts) = (Vec::new(), Vec::new());
        let mut unread = BTreeSet::new();
        let facts = source.read(LabelNeed::Required, tests, seed, |posts| {
            let names = Cells::all(&posts.others).map(|cells| cells.name);
            unread.extend(names.filter(|name| OwnColumns::keeps(name)).map(str::to_owned));
            ids.extend(posts.ids.iter().flatten().map(str::to_owned));
            texts.extend(posts.texts.iter().flatten().map(str::to_owned));
            look(posts)
        })?;
        for name in unread {
            note(format!("leaving out the column {name}: only the stages learn from it"));
        }
        let CorpusFacts { roles, ids: unique, header, files, is_sample } = facts;
        for (row, id) in ids.iter_mut().enumerate() {
            if let Cow::Owned(changed) = unique.of(row, id) {
                *id = changed;
            }
        }
        Ok(Self { ids, texts, roles, header, files, is_sample })
    }

    pub fn load(artifact: &Artifact) -> Result<Self, ArtifactError> {
        let (header, origin) = (CorpusHeader::of(artifact), artifact.origin());
        artifact.decode(|table| {
            let (ids, texts) = (table.column("id")?, table.column("text")?);
            let roles = Roles::from_columns(&origin.task, table)?;
            Ok(Self { ids, texts, roles, header, files: Vec::new(), is_sample: origin.sample })
        })
    }

    /// The origin of what `stage` makes from these posts.
    pub fn origin(&self, stage: &str) -> Origin {
        corpus_origin(stage, &self.roles, self.is_sample).with_input("posts", &self.fingerprint())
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
