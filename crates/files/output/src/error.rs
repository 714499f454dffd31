//! What can stop scores from being written.

use std::io;
use std::path::PathBuf;

use bronca_artifact::ArtifactError;

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error(
        "{}: cannot tell the format from this name. End it in .csv, .tsv, .jsonl, .xlsx or .parquet",
        .0.display()
    )]
    UnknownFormat(PathBuf),
    #[error(transparent)]
    File(#[from] ArtifactError),
    /// A closed pipe is this variant, with a source of kind `BrokenPipe`.
    #[error("cannot write {destination}")]
    Write { destination: String, source: io::Error },
    #[error("{destination}: {reason}. Write .parquet instead, which holds any table")]
    DoesNotFit { destination: String, reason: String },
    #[error("{posts} posts came with {scores} rows of scores")]
    Lengths { posts: usize, scores: usize },
}

/// What a format reports; the writer adds the destination.
pub enum Setback {
    Io(io::Error),
    DoesNotFit(String),
}

impl Setback {
    pub fn at(self, destination: &str) -> OutputError {
        let destination = destination.to_owned();
        match self {
            Self::Io(source) => OutputError::Write { destination, source },
            Self::DoesNotFit(reason) => OutputError::DoesNotFit { destination, reason },
        }
    }
}

impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<arrow_schema::ArrowError> for Setback {
    fn from(error: arrow_schema::ArrowError) -> Self {
        Self::DoesNotFit(error.to_string())
    }
}
