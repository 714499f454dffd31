//! The ways to open posts: from a path, from several, or from memory.

use std::path::{Path, PathBuf};

use bronca_task::Task;

use super::PostReader;
use crate::columns::Chooser;
use crate::error::InputError;
use crate::formats;
use crate::options::{LabelNeed, ReadOptions};
use crate::request::{LabelRequest, task_named};
use crate::rows::{RawRows, RowSource};
use crate::skipped::SkippedRows;
use crate::supply::Supply;

/// A file whose columns are known, before any is chosen.
pub struct OpenTable {
    pub(crate) name: String,
    pub(crate) options: ReadOptions,
    pub(super) source: Box<dyn RowSource>,
    /// Read early, to choose the columns by.
    pub(super) first: RawRows,
    pub(super) skipped: Option<SkippedRows>,
}

impl OpenTable {
    /// Opens a file, a folder, or standard input for `-`.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, InputError> {
        Self::of(vec![Supply::at(path)], options)
    }

    /// Reads bytes as if they were a file called `name`.
    pub fn from_bytes(
        name: &str,
        bytes: &'static [u8],
        options: &ReadOptions,
    ) -> Result<Self, InputError> {
        Self::of(vec![Supply::Memory { name: name.to_owned(), bytes }], options)
    }

    fn of(supplies: Vec<Supply>, options: &ReadOptions) -> Result<Self, InputError> {
        let name = match &supplies[..] {
            [only] => only.name(),
            all => format!("{} and {} more", all[0].name(), all.len() - 1),
        };
        let open = || {
            let skipped = options.skip_bad_rows.then(|| SkippedRows::new(&supplies, options));
            let mut source = formats::open_all(supplies, options)?;
            let first = source.next_rows();
            let first =
                first.map_err(|it| it.in_file(&source.current_file().unwrap_or(name.clone())))?;
            let skipped = skipped.transpose()?;
            Ok(Self { name: name.clone(), options: options.clone(), source, first, skipped })
        };
        open().map_err(|problem| InputError::new(&name, problem))
    }

    pub(crate) fn chooser(&self) -> Chooser<'_> {
        Chooser::new(&self.first.table, &self.options).with_text(self.source.text_column())
    }

    fn read_alone(self, need: LabelNeed) -> Result<PostReader, InputError> {
        let task = task_named(&self.options, |name| self.chooser().has(name));
        let task = task.map_err(|problem| InputError::new(&self.name, problem))?;
        self.into_reader(LabelRequest { task, need, finds_classes: false })
    }

    pub(crate) fn into_reader(self, request: LabelRequest) -> Result<PostReader, InputError> {
        let name = self.name.clone();
        PostReader::new(self, request).map_err(|problem| InputError::new(&name, problem))
    }
}

impl PostReader {
    /// Opens a file, a folder, or standard input for `-`. Its labels are those
    /// that the options name.
    pub fn open(path: &Path, options: &ReadOptions, need: LabelNeed) -> Result<Self, InputError> {
        OpenTable::open(path, options)?.read_alone(need)
    }

    /// Reads bytes as if they were a file called `name`.
    pub fn from_bytes(
        name: &str,
        bytes: &'static [u8],
        options: &ReadOptions,
        need: LabelNeed,
    ) -> Result<Self, InputError> {
        OpenTable::from_bytes(name, bytes, options)?.read_alone(need)
    }

    /// Opens a file for a model to score. Its labels are those of the model's task that it has.
    pub fn open_for(path: &Path, options: &ReadOptions, task: &Task) -> Result<Self, InputError> {
        Self::open_all_for(&[path.to_owned()], options, task)
    }

    /// As [`open_for`](Self::open_for), with the rows of one file or more, each in its own format.
    pub fn open_all_for(
        paths: &[PathBuf],
        options: &ReadOptions,
        task: &Task,
    ) -> Result<Self, InputError> {
        let request =
            LabelRequest { task: task.clone(), need: LabelNeed::IfPresent, finds_classes: false };
        let supplies = paths.iter().map(|path| Supply::at(path)).collect();
        OpenTable::of(supplies, options)?.into_reader(request)
    }
}
