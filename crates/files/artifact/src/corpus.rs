//! The columns that follow a post through the stages.

use std::path::{Path, PathBuf};

use bronca_table::{Sparse, Table, TableError, Value};
use bronca_task::{Labels, Task};

use crate::{Artifact, ArtifactError};

pub const CORPUS: &str = "corpus";
pub const NORMALIZED: &str = "normalized";
pub const FEATURES: &str = "features";

/// The list columns of the features that survive weighting, with their weights.
pub const WEIGHTS: [&str; 2] = ["terms", "weights"];
/// The list columns of all the features found, with how often each occurs.
pub const COUNTS: [&str; 2] = ["counted_terms", "counts"];

/// Where the vocabulary of a file of features lies.
pub fn vocabulary_beside(features: &Path) -> PathBuf {
    features.with_extension("vocabulary.parquet")
}

impl Artifact {
    /// The [`WEIGHTS`] or the [`COUNTS`] of the given rows, which ascend.
    pub fn features<V: Value>(
        &self,
        columns: [&str; 2],
        rows: &[usize],
    ) -> Result<Sparse<V>, ArtifactError> {
        let mut all = Sparse::new(self.header()?);
        let decode = |table: &Table| Sparse::from_columns(table, columns, all.width());
        self.decode_chunks(&columns, decode)?.into_iter().for_each(|chunk| all.append(chunk));
        Ok(if rows.len() == all.len() { all } else { all.select(rows) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    Train,
    Test,
    /// A duplicate of a test row that is neither trained on nor tested.
    Excluded,
}

impl Split {
    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Test => "test",
            Self::Excluded => "excluded",
        }
    }

    pub fn named(name: &str) -> Result<Self, TableError> {
        let found =
            [Self::Train, Self::Test, Self::Excluded].into_iter().find(|s| s.name() == name);
        found.ok_or_else(|| TableError::Invalid(format!("`{name}` is not a split")))
    }
}

/// What decides each row's part in training: its `label`, `group` and `split`.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    pub labels: Labels,
    pub groups: Vec<u32>,
    pub splits: Vec<Split>,
}

/// The rows of one split that have any label. `labels` and `groups` run parallel to `rows`.
#[derive(Clone, Debug, Default)]
pub struct Labelled {
    pub rows: Vec<usize>,
    pub labels: Labels,
    pub groups: Vec<u32>,
}

impl Roles {
    pub fn new(task: &Task) -> Self {
        Self { labels: Labels::new(task), ..Self::default() }
    }

    pub fn read(artifact: &Artifact) -> Result<Self, ArtifactError> {
        let task = &artifact.origin().task;
        let labels = Labels::column_names(task);
        let columns = Vec::from_iter(labels.iter().map(String::as_str).chain(["group", "split"]));
        let mut all = Self::new(task);
        for chunk in artifact.decode_chunks(&columns, |table| Self::from_columns(task, table))? {
            all.labels.append(&chunk.labels);
            all.groups.extend(chunk.groups);
            all.splits.extend(chunk.splits);
        }
        Ok(all)
    }

    pub fn from_columns(task: &Task, table: &Table) -> Result<Self, TableError> {
        let splits = table.texts("split")?.iter().flatten();
        Ok(Self {
            labels: Labels::from_columns(task, table)?,
            groups: table.column("group")?,
            splits: splits.map(Split::named).collect::<Result<_, _>>()?,
        })
    }

    pub fn add_columns(&self, table: Table, rows: std::ops::Range<usize>) -> Table {
        let splits = self.splits[rows.clone()].iter().map(|split| split.name());
        self.labels
            .add_columns(table, rows.clone())
            .with_column("group", self.groups[rows].iter().copied())
            .with_texts("split", splits)
    }

    pub fn labelled(&self, split: Split) -> Labelled {
        let rows = Vec::from_iter(self.rows(split).filter(|&row| self.labels.is_labelled(row)));
        let groups = rows.iter().map(|&row| self.groups[row]).collect();
        Labelled { labels: self.labels.select(&rows), groups, rows }
    }

    /// All rows of one split, with a label or without.
    pub fn rows(&self, split: Split) -> impl Iterator<Item = usize> {
        (0..self.splits.len()).filter(move |&row| self.splits[row] == split)
    }

    /// The rows that have no label, and that word vectors may still learn from.
    pub fn unlabelled(&self) -> impl Iterator<Item = usize> {
        self.rows(Split::Train).filter(|&row| !self.labels.is_labelled(row))
    }

    /// Makes `test` the test rows, and keeps their duplicates out of training.
    pub fn set_test_rows(&mut self, test: impl IntoIterator<Item = usize>) {
        let mut tested_groups = std::collections::HashSet::new();
        self.splits = vec![Split::Train; self.labels.len()];
        for row in test {
            self.splits[row] = Split::Test;
            tested_groups.insert(self.groups[row]);
        }
        for (split, group) in self.splits.iter_mut().zip(&self.groups) {
            if *split == Split::Train && tested_groups.contains(group) {
                *split = Split::Excluded;
            }
        }
    }
}

impl Labelled {
    /// Those at the given positions among these rows.
    pub fn subset(&self, positions: &[usize]) -> Self {
        Self {
            rows: positions.iter().map(|&at| self.rows[at]).collect(),
            labels: self.labels.select(positions),
            groups: positions.iter().map(|&at| self.groups[at]).collect(),
        }
    }

    /// These rows' entries of a column of the whole table.
    pub fn pick<'a, T>(&self, column: &'a [T]) -> Vec<&'a T> {
        self.rows.iter().map(|&row| &column[row]).collect()
    }
}
