//! What can be wrong with a file, and the remedy.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use crate::limits;

#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct InputError {
    pub file: String,
    pub problem: Problem,
}

impl InputError {
    pub(crate) fn new(file: &str, problem: Problem) -> Self {
        match problem {
            Problem::InAnotherFile(error) => *error,
            problem => Self { file: file.to_owned(), problem },
        }
    }
}

/// Where a row is, in the unit that the user's editor or spreadsheet shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Line(u64),
    Row(u64),
}

impl Place {
    /// Where the text ends that starts here.
    pub(crate) fn after(self, text: &[u8]) -> Self {
        match self {
            Self::Line(line) => Self::Line(line + memchr::memchr_iter(b'\n', text).count() as u64),
            row => row,
        }
    }
}

impl Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Line(number) => write!(formatter, "line {number}"),
            Self::Row(number) => write!(formatter, "row {number}"),
        }
    }
}

/// Why one row cannot be read, though those around it can.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RowFault {
    #[error("it is not valid UTF-8 (if the file has another encoding, name that with --encoding)")]
    NotUtf8,
    #[error(
        "a quote opens a cell and does not close at its end (a quote inside a quoted cell is \
         written twice)"
    )]
    BrokenQuote,
    #[error(
        "the table has {expected} columns and this row has {found} (a post that holds the \
         separator or a line break needs quotes around it)"
    )]
    Width { expected: usize, found: usize },
    #[error("it has more than one __label__")]
    SeveralLabels,
    #[error("{0}")]
    Syntax(String),
    #[error("it lacks the key that holds the other posts")]
    NoText,
    #[error("its key {0:?} comes twice")]
    RepeatedKey(String),
    #[error("its key {0:?} holds a list or an object")]
    NestedText(String),
}

/// A column that the user may choose, with its first value.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub name: String,
    pub sample: Option<String>,
}

fn listed(candidates: &[Candidate]) -> String {
    const MOST: usize = 40;
    let line = |Candidate { name, sample }: &Candidate| match sample {
        Some(sample) => format!("\n  {name:.120}, such as {sample:?}"),
        None => format!("\n  {name:.120}"),
    };
    candidates.iter().take(MOST).map(line).collect()
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("cannot be read: {0}. Check the path, and that the file is whole")]
    Io(std::io::Error),
    #[error("is not a readable {kind}: {reason}. Export or copy it again")]
    Damaged { kind: &'static str, reason: String },
    #[error(
        "holds bytes that no text has, and is not a known kind of table. If it is UTF-16 without a \
         byte-order mark, pass --encoding utf-16le (or utf-16be); if it is packed, unpack it"
    )]
    NotText,
    #[error("is {0}, which cannot be read. Unpack it, or export the posts as JSON, CSV or text")]
    Foreign(&'static str),
    #[error("holds no file of posts, such as a table, a JSON export or a chat. Name one inside it")]
    NoFiles,
    #[error("--encoding {0} is not known. Try utf-8, utf-16le, windows-1252 or macintosh")]
    UnknownEncoding(String),
    #[error("{place}: {fault}. Mend it, or pass --skip-bad-rows to go on without it")]
    BadRow { place: Place, fault: RowFault },
    #[error("{place}: {reason}. Mend the JSON there; the rows after it cannot be told apart")]
    BadJson { place: Place, reason: String },
    #[error(
        "{0}: the post is over the limit of {limit} MiB. Shorten or remove it",
        limit = limits::POST_BYTES >> 20
    )]
    LongPost(Place),
    #[error(
        "{0}: the row is over the limit of {limit} MiB. Split it, with one post a row",
        limit = limits::ROW_BYTES >> 20
    )]
    LongRow(Place),
    #[error(
        "{0}: more than the limit of {limit} columns. Keep only those that you need",
        limit = limits::COLUMNS
    )]
    ManyColumns(Place),
    #[error(
        "{0}: JSON nested deeper than the limit of {limit} levels. Remove that value",
        limit = limits::JSON_DEPTH
    )]
    DeepJson(Place),
    #[error(
        "unpacks to more than the limit of {limit} MiB. Save the sheet as CSV, which has no limit",
        limit = limits::WORKBOOK_BYTES >> 20
    )]
    LargeWorkbook,
    #[error("{0}")]
    Overgrown(crate::Overgrown),
    #[error("{reason}. Choose one with --sheet NAME: {}", .sheets.join(", "))]
    WhichSheet { reason: String, sheets: Vec<String> },
    #[error("{reason}. Choose one with {flag} NAME:{}{hint}", listed(.candidates))]
    WhichColumn {
        reason: String,
        flag: &'static str,
        candidates: Vec<Candidate>,
        hint: &'static str,
    },
    #[error(
        "column {column:?} holds lists or objects, not single values. Choose another with {flag}, \
         or export one record a post"
    )]
    NestedColumn { column: String, flag: &'static str },
    #[error("has no labels. Pass --labels FILE, with one label a line, or add a column `label`")]
    NoLabels,
    #[error(
        "{place}: cannot tell whether the label {value:?} means aggressive. The labels are \
         {counts}. Mend it, name the aggressive ones with --positive A,B, or train with --classes"
    )]
    UnclearLabel { place: Place, value: String, counts: String },
    #[error(
        "{place}: the label {value:?} looks like a slip among labels of 0 and 1. The labels are \
         {counts}. Mend it, or pass --soft-labels if it is meant"
    )]
    StrayFraction { place: Place, value: String, counts: String },
    #[error("{place}: {value:?} is none of the model's classes ({classes}). Mend it")]
    UnknownClass { place: Place, value: String, classes: String },
    #[error(
        "the class {class:?} has {rows} row(s) beside two large classes, and needs at least \
         {minimum}. If it is a slip, mend it; if not, add rows of that class"
    )]
    StrayClass { class: String, rows: u64, minimum: u64 },
    #[error("has too many values to be classes: {counts}. Choose another with --label-column")]
    ManyClasses { counts: String },
    #[error("{0}")]
    Task(bronca_task::TaskError),
    #[error(
        "{flag} gives {given}, but this takes {wanted}. Name those columns with --label-column"
    )]
    LabelsDoNotMatch { flag: &'static str, given: usize, wanted: String },
    #[error("its labels are read as the model's classes: leave out --positive")]
    PositiveClasses,
    #[error(
        "no label is among --positive, so that none would count as aggressive. The labels are \
         {counts}. Add this file's aggressive ones to --positive, or for a test file pass --test-positive"
    )]
    NoPositive { counts: String },
    #[error("column {column:?}: {problem}")]
    InColumn { column: String, problem: Box<Problem> },
    #[error("no row has the label {value:?}. The labels are {counts}. Correct --positive")]
    AbsentPositive { value: String, counts: String },
    #[error(
        "has {posts} posts, but {label_file} has {labels} labels. Give one label a post, in the \
         same order (a blank line counts as a post)"
    )]
    LabelCount { posts: u64, labels: u64, label_file: String },
    #[error(
        "its skipped rows cannot go to {}: {reason}. Choose another place with --skipped-file",
        .path.display()
    )]
    SkippedFile { path: PathBuf, reason: String },
    #[error("{0}")]
    InAnotherFile(Box<InputError>),
}

// Written out because `#[from]` would make callers print the cause twice.
impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        error.downcast().map_or_else(Self::Io, Self::Overgrown)
    }
}

impl From<arrow_schema::ArrowError> for Problem {
    fn from(error: arrow_schema::ArrowError) -> Self {
        Self::damaged("table", error)
    }
}

impl Problem {
    pub(crate) fn damaged(kind: &'static str, reason: impl Display) -> Self {
        Self::Damaged { kind, reason: reason.to_string() }
    }

    /// Blames a label file or a folder's part, rather than the input as a whole.
    pub(crate) fn in_file(self, file: &str) -> Self {
        Self::InAnotherFile(Box::new(InputError::new(file, self)))
    }
}

/// Runs a library's decoder of a binary format. On damaged files those sometimes panic.
pub(crate) fn decode<T, E: Display>(
    kind: &'static str,
    decoder: impl FnOnce() -> Result<T, E>,
) -> Result<T, Problem> {
    match catch_unwind(AssertUnwindSafe(decoder)) {
        Ok(result) => result.map_err(|error| Problem::damaged(kind, error)),
        Err(_) => Err(Problem::damaged(kind, "its contents contradict each other")),
    }
}

/// The start of a value, short enough for a message.
pub(crate) fn excerpt(value: &str) -> String {
    const CHARACTERS: usize = 50;
    match value.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value.to_owned(),
    }
}
