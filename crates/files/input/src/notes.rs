//! What the user should know of a file that was read. A caller may word these itself.

use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::error::Place;
use crate::times::DateOrder;

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    TitleRows(usize),
    EmptyRows(usize),
    /// Lines whose quotes were taken for part of the post.
    StrayQuotes(usize),
    /// A sound record that may yet be several rows between two stray quotes.
    DoubtfulQuotes(Place),
    /// A row of totals looks like this.
    EmptyPosts {
        count: usize,
        first: Place,
    },
    RoundedIds(String),
    LabelsUnused(String),
    ModelLabels {
        column: String,
        rows: u64,
    },
    SoftLabels {
        column: String,
        rows: u64,
    },
    PositiveUnused(String),
    /// Rows whose list of labels is empty, and whether that was read as a no.
    EmptyLists {
        rows: u64,
        mean_no: bool,
    },
    Skipped {
        count: usize,
        first: Place,
        path: PathBuf,
    },
    /// An export's system notices, and its entries without text.
    Notices(usize),
    FilesLeftOut {
        count: usize,
        examples: Vec<String>,
    },
    /// A key that a live stream first had after its columns were settled.
    LateKey(String),
    DayOrMonth {
        example: String,
        read_as: DateOrder,
    },
    UnreadTimes {
        count: usize,
        example: String,
    },
    /// Of one file in a folder or a zip.
    InFile {
        file: String,
        note: Box<Note>,
    },
}

impl Note {
    /// Nothing if there is nothing to count.
    pub(crate) fn counting(note: fn(usize) -> Self, count: usize) -> Option<Self> {
        (count > 0).then(|| note(count))
    }
}

impl Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TitleRows(count) => write!(out, "rows above the header passed over: {count}"),
            Self::EmptyRows(count) => {
                write!(out, "rows with every cell empty passed over: {count}")
            }
            Self::StrayQuotes(count) => {
                write!(out, "lines with a stray quote, read as they stand: {count}")
            }
            Self::DoubtfulQuotes(place) => write!(
                out,
                "{place}: a quoted cell spans lines that look like rows; check its quotes"
            ),
            Self::EmptyPosts { count, first } => {
                write!(out, "empty posts: {count}, the first at {first}")
            }
            Self::RoundedIds(id) => write!(
                out,
                "ids such as {id} lost digits before they got here: export them as text"
            ),
            Self::LabelsUnused(reason) => write!(out, "labels not used: {reason}"),
            Self::ModelLabels { column, rows } => {
                write!(out, "rows whose {column} came from a model, left unlabelled: {rows}")
            }
            Self::SoftLabels { column, rows } => {
                write!(out, "soft labels between 0 and 1 in {column}: {rows}")
            }
            Self::PositiveUnused(column) => {
                write!(out, "{column} has no value of --positive, and is read as usual")
            }
            Self::EmptyLists { rows, mean_no } => {
                let fate = if *mean_no { "read as a no" } else { "left unlabelled" };
                write!(out, "rows with an empty list of labels, {fate}: {rows}")
            }
            Self::Skipped { count, path, .. } => {
                write!(out, "malformed rows skipped: {count}, kept in {}", path.display())
            }
            Self::Notices(count) => {
                write!(out, "system notices and entries without text left out: {count}")
            }
            Self::FilesLeftOut { count, examples } => write!(
                out,
                "files left out, as they show no posts: {count}, such as {}. Name one to read it",
                examples.join(", ")
            ),
            Self::LateKey(key) => write!(
                out,
                "keys that the first rows lacked, such as {key:?}, get no column in a stream. \
                 --out keeps them"
            ),
            Self::DayOrMonth { example, read_as } => {
                let (first, other) = match read_as {
                    DateOrder::Dmy => ("day", "mdy"),
                    DateOrder::Mdy => ("month", "dmy"),
                };
                write!(
                    out,
                    "day and month cannot be told apart in dates such as {example:?}, which are \
                     read with the {first} first. If that is wrong, pass --date-order {other}"
                )
            }
            Self::InFile { file, note } => write!(out, "{file}: {note}"),
            Self::UnreadTimes { count, example } => {
                write!(out, "times that could not be read: {count}, such as {example:?}")
            }
        }
    }
}
