//! What the user may say about a file. The usual file needs none of it.

use std::path::PathBuf;

use bronca_task::Task;

use crate::{DateOrder, UnpackLimit, names};

/// The flags that name a column, by which an error says what the column is wanted for.
pub mod flags {
    pub const TEXT: &str = "--text-column";
    pub const LABEL: &str = "--label-column";
    pub const ID: &str = "--id-column";
    pub const AUTHOR: &str = "--author-column";
    pub const TIME: &str = "--time-column";
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct ReadOptions {
    /// A file with one label a line, in the order of the posts
    #[arg(long, value_name = "FILE", conflicts_with = "label_column")]
    pub labels: Option<PathBuf>,
    /// The column that holds the posts, or a JSON field such as snippet.text [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    pub text_column: Option<String>,
    /// The column that holds the labels, or one for each of several [default: found by its name]
    #[arg(long, value_name = "A,B,C")]
    pub label_column: Option<String>,
    /// Reads the ready models' five labels: aggressive, hate, threat, sexual and vulgar
    #[arg(long)]
    pub ready_labels: bool,
    /// The column that holds the ids [default: found by its name, else the row's number]
    #[arg(long, value_name = "COLUMN")]
    pub id_column: Option<String>,
    /// The column that holds the authors [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    pub author_column: Option<String>,
    /// The column that holds the times [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    pub time_column: Option<String>,
    /// Whether a date such as 1/2/25 starts with its day or its month [default: as other dates show]
    #[arg(long, value_name = "ORDER", value_enum)]
    pub date_order: Option<DateOrder>,
    /// The labels that mean aggressive; every other label then means not aggressive
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    pub positive: Vec<String>,
    /// Labels between 0 and 1 are meant, however few of them there are
    #[arg(long)]
    pub soft_labels: bool,
    /// The text's encoding, such as utf-8, utf-16le or windows-1252 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// A workbook's sheet, by name or by number from 1 [default: the one with posts]
    #[arg(long, value_name = "SHEET")]
    pub sheet: Option<String>,
    /// How to read a text file [default: from its name and its first rows]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// The table's first row is data; its columns are called column_1, column_2 and so on
    #[arg(long)]
    pub no_header: bool,
    /// Go on past malformed rows, and write them with their reasons to a file
    #[arg(long)]
    pub skip_bad_rows: bool,
    /// Where the skipped rows go [default: INPUT.skipped.jsonl]
    #[arg(long, value_name = "FILE", requires = "skip_bad_rows")]
    pub skipped_file: Option<PathBuf>,
    /// A model's task, of which the file may have any labels.
    #[arg(skip)]
    pub task: Option<Task>,
    /// For files from strangers.
    #[arg(skip)]
    pub unpack_limit: UnpackLimit,
    /// Whether each post of a pipe is wanted as soon as it comes. Its first rows then settle its
    /// columns.
    #[arg(skip)]
    pub is_live: bool,
    /// Columns that the caller will ask for, which in JSON may be nested fields.
    #[arg(skip)]
    pub also_named: Vec<String>,
    /// Whether the columns and the values that are named here may be another file's.
    #[arg(skip)]
    pub is_one_of_several: bool,
}

impl ReadOptions {
    /// Every name that was given for a column other than the posts'.
    pub(crate) fn other_names(&self) -> impl Iterator<Item = &str> {
        let typed = [&self.id_column, &self.label_column, &self.author_column, &self.time_column];
        let typed = typed.into_iter().flatten().chain(&self.also_named);
        typed.flat_map(|typed| names::alternatives(typed).skip(1))
    }

    /// Whether a column or key can be that of the posts, going by its name alone.
    pub(crate) fn may_be_text(&self, name: &str) -> bool {
        // Else the unsplit line `texto,1` would pass for a name.
        let is_usual = || !name.contains([',', ';', '|', '\t']) && names::mentions_text(name);
        match &self.text_column {
            Some(typed) => names::is_among(name, typed) || (self.is_one_of_several && is_usual()),
            None => is_usual(),
        }
    }
}

/// The forms of text file. Parquet, Arrow, workbooks and packed files are known by their first bytes.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One post a line
    #[value(alias = "txt", alias = "text")]
    Lines,
    /// A table split by commas, semicolons, tabs or pipes
    Csv,
    /// A table split by tabs
    Tsv,
    /// JSON or JSON Lines, flat or nested
    #[value(alias = "jsonl")]
    Json,
    /// Lines marked with __label__
    Fasttext,
    /// A chat as WhatsApp exports it
    Whatsapp,
}

/// What the caller needs of a file's labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelNeed {
    /// Training: a file without labels is an error.
    Required,
    /// Ingesting: labels may be absent, but those that are there must be clear.
    Optional,
    /// Scoring: labels that the user did not ask for never stop the run.
    IfPresent,
    /// Unlabelled text.
    Ignored,
}
