use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use crate::FORMAT_VERSION;

/// Every variant names the file and says what to do about it.
#[derive(Debug, thiserror::Error)]
pub enum ArtifactError {
    #[error("cannot read {path}")]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {path} (any earlier version of it is untouched)")]
    Write { path: PathBuf, source: Box<dyn Error + Send + Sync> },
    #[error("another run is writing {path}: wait for it, or choose another --out")]
    Busy { path: PathBuf },
    #[error(
        "{path} exists and is not {expected}, so it will not be replaced: choose another --out"
    )]
    InTheWay { path: PathBuf, expected: &'static str },
    #[error(
        "{path} is cut short or is not a bronca artifact: run the stage that makes it \
         (for a file of your own, `bronca ingest`)"
    )]
    Foreign { path: PathBuf },
    #[error(
        "{path} was saved by another program, and here only the file that bronca wrote will do: \
         make it again"
    )]
    Resaved { path: PathBuf },
    #[error("cannot use {path}: {reason}")]
    Unfit { path: PathBuf, reason: String },
    #[error(
        "{path} has format {found} and this bronca reads up to {FORMAT_VERSION}: upgrade bronca"
    )]
    Newer { path: PathBuf, found: u32 },
    #[error("{path} was damaged or edited after it was written ({reason}): make it again")]
    Damaged { path: PathBuf, reason: String },
    #[error("{path} holds `{found}` where `{expected}` is needed: pass that stage's output")]
    WrongKind { path: PathBuf, found: String, expected: String },
    #[error("{path} was not made from {input}, or not from this version of it: make {path} again")]
    Stale { path: PathBuf, input: PathBuf },
    #[error("{path} was made with other word lists than this bronca's: run {stage} again")]
    OtherLists { path: PathBuf, stage: &'static str },
    #[error("{path} is not a model folder (it has no model.parquet): make one with `bronca train`")]
    NotAModel { path: PathBuf },
}

impl ArtifactError {
    pub(crate) fn read(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Read { path: path.to_owned(), source }
    }

    pub(crate) fn write<E>(path: &Path) -> impl Fn(E) -> Self
    where
        E: Into<Box<dyn Error + Send + Sync>>,
    {
        move |source| Self::Write { path: path.to_owned(), source: source.into() }
    }

    pub fn unfit(path: &Path, reason: impl ToString) -> Self {
        Self::Unfit { path: path.to_owned(), reason: reason.to_string() }
    }

    pub(crate) fn damaged(path: &Path, reason: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), reason: reason.to_string() }
    }
}
