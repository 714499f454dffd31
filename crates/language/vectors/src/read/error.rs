//! Why a vector file is refused.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

use crate::limits::{MAX_DIMENSIONS, MAX_LINE_BYTES, MAX_MAGNITUDE};

const COPY_AGAIN: &str = "download or copy it again";

#[derive(Debug, Error)]
#[error("cannot read word vectors from {}: {reason}", path.display())]
pub struct UnreadableVectors {
    pub(super) path: PathBuf,
    pub(super) reason: ReadError,
}

#[derive(Debug, Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file holds no vectors; give a fastText .vec or .bin file")]
    Empty,
    #[error("line {line}: {problem}")]
    Line { line: usize, problem: LineProblem },
    #[error(
        "the first line declares {declared} words but the file holds {found}; {COPY_AGAIN}, \
         or remove that line if you edited the file"
    )]
    WordCount { declared: usize, found: usize },
    #[error(
        "the file declares {value} as its {what}, where {min} to {max} is possible; \
         it is damaged: {COPY_AGAIN}"
    )]
    DeclaredSize { what: &'static str, value: i64, min: usize, max: usize },
    #[error("the file is cut short in its {part}; {COPY_AGAIN}")]
    Truncated { part: &'static str },
    #[error("the file's {part} is damaged; {COPY_AGAIN}")]
    Damaged { part: &'static str },
    #[error("vector {row} holds the value {value:e}; the file is damaged or its training diverged")]
    BadValue { row: usize, value: f32 },
    #[error("this is a quantised fastText model (.ftz); give the .bin or .vec file it came from")]
    Quantised,
    #[error("this fastText model has format {0}, and only 11 and 12 are read; give its .vec file")]
    Version(i64),
}

/// What is wrong with one line of a .vec file.
#[derive(Debug, Error, PartialEq)]
pub enum LineProblem {
    #[error("not UTF-8 text; unpack the file if it is compressed, or save it as UTF-8")]
    NotText,
    #[error("longer than {MAX_LINE_BYTES} bytes; give a fastText .vec or .bin file")]
    TooLong,
    #[error(
        "no line break ends it, so the file seems cut short; {COPY_AGAIN}, \
         or add the line break if it is whole"
    )]
    Unfinished,
    #[error(
        "{0} values after the word, where 1 to {MAX_DIMENSIONS} are possible; \
         give a fastText .vec or .bin file"
    )]
    Dimensions(usize),
    #[error("{found} values after the word, not {expected}; mend or remove the line")]
    ValueCount { expected: usize, found: usize },
    #[error("{0:?} is not a number within ±{MAX_MAGNITUDE}; mend or remove the line")]
    BadValue(String),
}
