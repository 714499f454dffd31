//! Turns any format's batches of columns into batches of posts.

use std::path::Path;
use std::sync::Arc;

use arrow_array::{RecordBatch, StringArray};

use crate::columns::{Chooser, strings};
use crate::error::{InputError, Place, Problem, excerpt};
use crate::label_file::LabelFile;
use crate::labels::LabelParser;
use crate::options::{LabelNeed, ReadOptions};
use crate::posts::{Posts, numbers_as_ids};
use crate::rows::{Position, Rows, Source, with_column};
use crate::skipped::SkippedRows;
use crate::supply::Supply;
use crate::{formats, limits};

enum LabelSource {
    None,
    Column(usize),
    File(LabelFile),
}

/// An iterator over a file's posts, in batches of bounded size. It ends at its first error.
pub struct PostReader {
    name: String,
    source: Box<dyn Source>,
    /// Read early, to choose the columns by.
    first: Option<Rows>,
    /// The file's columns, without rows.
    shape: RecordBatch,
    text: usize,
    id: Option<usize>,
    labels: LabelSource,
    /// Whether unclear labels stop the run.
    labels_matter: bool,
    parser: LabelParser,
    skipped: Option<SkippedRows>,
    empty: Posts,
    remarks: Vec<String>,
    /// How many posts hold nothing, and where the first is. A row of totals looks like that.
    blank_posts: Option<(usize, Place)>,
    rows_seen: u64,
    ended: bool,
}

impl PostReader {
    /// Opens a file, a folder of Parquet parts, or standard input for `-`.
    pub fn open(path: &Path, options: &ReadOptions, labels: LabelNeed) -> Result<Self, InputError> {
        let supply = Supply::at(path);
        Self::new(&supply, options, labels).map_err(|error| InputError::new(&supply.name(), error))
    }

    /// Reads bytes as if they were a file called `name`.
    pub fn from_bytes(
        name: &str,
        bytes: &'static [u8],
        options: &ReadOptions,
        labels: LabelNeed,
    ) -> Result<Self, InputError> {
        let supply = Supply::Memory { name: name.to_owned(), bytes };
        Self::new(&supply, options, labels).map_err(|error| InputError::new(name, error))
    }

    fn new(supply: &Supply, options: &ReadOptions, wanted: LabelNeed) -> Result<Self, Problem> {
        let skipped = options.skip_bad_rows.then(|| SkippedRows::new(supply, options));
        let mut source = formats::open(supply, options)?;
        let first = source.next_rows()?;
        let chooser = Chooser::new(&first.table, options);
        let text = chooser.text()?;
        let needs_labels = wanted == LabelNeed::Required || !options.positive.is_empty();
        let labels_matter = needs_labels
            || wanted == LabelNeed::Optional
            || options.labels.is_some()
            || options.label_column.is_some();
        let mut remarks = Vec::new();
        let labels = match (&options.labels, wanted) {
            (_, LabelNeed::Ignored) => LabelSource::None,
            (Some(path), _) => LabelSource::File(LabelFile::open(path)?),
            (None, _) => match chooser.label(text) {
                Ok(Some(column)) => LabelSource::Column(column),
                Ok(None) if needs_labels => return Err(chooser.no_label(text)),
                Err(problem) if labels_matter => return Err(problem),
                Ok(None) => LabelSource::None,
                Err(_) => {
                    remarks.push("labels not used: choose them with --label-column".to_owned());
                    LabelSource::None
                }
            },
        };
        let mut reader = Self {
            name: supply.name(),
            source,
            shape: RecordBatch::new_empty(first.table.schema()),
            text,
            id: chooser.id(text)?,
            first: None,
            labels,
            labels_matter,
            parser: LabelParser::new(&options.positive),
            skipped: skipped.transpose()?,
            empty: Posts::from_texts(Vec::new()),
            remarks,
            blank_posts: None,
            rows_seen: 0,
            ended: false,
        };
        reader.preview(&first)?;
        reader.first = Some(first);
        Ok(reader)
    }

    /// Learns from the first batch what callers want to know before they iterate.
    fn preview(&mut self, first: &Rows) -> Result<(), Problem> {
        if let (LabelSource::Column(column), false) = (&self.labels, self.labels_matter) {
            let values = strings(first.table.column(*column))?;
            if let Err(row) = LabelParser::new(&[]).parse(&values) {
                self.give_up_labels(values.value(row), first.positions[row]);
            }
        }
        if let Some(id) = self.id {
            let ids = strings(first.table.column(id))?;
            if let Some(rounded) = ids.iter().flatten().find(|id| is_rounded(id)) {
                self.remarks.push(format!(
                    "ids such as {rounded} lost digits before they got here: export them as text"
                ));
            }
        }
        let no_rows = Rows { table: self.shape.clone(), positions: Vec::new(), bad: Vec::new() };
        self.empty = self.posts(no_rows)?;
        Ok(())
    }

    /// One line: the file, its format and the columns that were picked.
    pub fn describe(&self) -> String {
        let column = |index: usize| format!("{:?}", self.shape.schema_ref().field(index).name());
        let ids = self.id.map_or("row numbers".to_owned(), column);
        let labels = match &self.labels {
            LabelSource::None => "no labels".to_owned(),
            LabelSource::Column(index) => format!("labels from {}", column(*index)),
            LabelSource::File(file) => format!("labels from {}", file.name),
        };
        let (name, format, text) = (&self.name, self.source.describe(), column(self.text));
        format!("{name}: {format}; text from {text}, ids from {ids}, {labels}")
    }

    /// What the user should be told once all is read: lines passed over, empty posts, labels left
    /// unused and where skipped rows went.
    pub fn remarks(&self) -> Vec<String> {
        let skipped = self.skipped.iter().filter(|skipped| skipped.count > 0);
        let skipped = skipped.map(|skipped| {
            format!("malformed rows skipped: {}, kept in {}", skipped.count, skipped.path.display())
        });
        let blank = self.blank_posts.iter();
        let blank =
            blank.map(|(count, first)| format!("empty posts: {count}, the first at {first}"));
        let remarks = self.source.remarks().into_iter().chain(blank).chain(self.remarks.clone());
        remarks.chain(skipped).map(|remark| format!("{}: {remark}", self.name)).collect()
    }

    /// Under [`LabelNeed::IfPresent`] this turns false if a later label is unclear, and the labels
    /// already given should then be disregarded: ask again after the last batch.
    pub fn has_labels(&self) -> bool {
        !matches!(self.labels, LabelSource::None)
    }

    /// No posts, with the columns of every batch.
    pub fn empty_batch(&self) -> Posts {
        self.empty.clone()
    }

    /// Saves the skipped rows, and says how many there were.
    pub fn finish(self) -> Result<usize, InputError> {
        let Some(mut skipped) = self.skipped else { return Ok(0) };
        skipped.commit().map_err(|problem| InputError::new(&self.name, problem))?;
        Ok(skipped.count)
    }

    fn next_posts(&mut self) -> Result<Option<Posts>, Problem> {
        while let Some(rows) = self.next_rows()? {
            for bad in &rows.bad {
                let Some(skipped) = &mut self.skipped else {
                    let reason = bad.reason.clone();
                    return Err(Problem::BadRow { place: bad.position.place, reason });
                };
                skipped.add(bad)?;
            }
            if !rows.positions.is_empty() {
                return self.posts(rows).map(Some);
            }
        }
        if let LabelSource::File(file) = &mut self.labels {
            file.require_count(self.rows_seen)?;
        }
        if self.has_labels() {
            self.parser.require_every_positive().map_err(|problem| self.blame_labels(problem))?;
        }
        Ok(None)
    }

    fn next_rows(&mut self) -> Result<Option<Rows>, Problem> {
        let rows = match self.first.take() {
            Some(rows) => rows,
            None => self.source.next_rows()?,
        };
        self.rows_seen += (rows.positions.len() + rows.bad.len()) as u64;
        Ok(Some(rows).filter(|rows| !rows.is_end()))
    }

    fn posts(&mut self, rows: Rows) -> Result<Posts, Problem> {
        let texts = strings(rows.table.column(self.text))?;
        if let Some(row) = texts.offsets().lengths().position(|bytes| bytes > limits::POST_BYTES) {
            return Err(Problem::LongPost(rows.positions[row].place));
        }
        for (text, position) in texts.iter().flatten().zip(&rows.positions) {
            if text.trim_start().is_empty() {
                self.blank_posts.get_or_insert((0, position.place)).0 += 1;
            }
        }
        let ids = match self.id {
            Some(id) => strings(rows.table.column(id))?,
            None => numbers_as_ids(rows.positions.iter().map(|position| position.number)),
        };
        let is_other = |column: &usize| *column != self.text && Some(*column) != self.id;
        let others: Vec<usize> = (0..rows.table.num_columns()).filter(is_other).collect();
        let mut others = rows.table.project(&others)?;
        let mut labels = vec![None; rows.positions.len()];
        if let Some(values) = self.label_values(&rows)? {
            match self.parser.parse(&values) {
                Ok(parsed) => labels = parsed,
                Err(row) if self.labels_matter => {
                    return Err(self.unclear_label(values.value(row), rows.positions[row]));
                }
                Err(row) => self.give_up_labels(values.value(row), rows.positions[row]),
            }
            if matches!(self.labels, LabelSource::File(_)) {
                others = with_column(&others, "label", Arc::new(values))?;
            }
        }
        let (parsed, mut labels) = (labels, bronca_task::Labels::default());
        parsed.into_iter().for_each(|label| labels.push(&[label.map(f32::from)]));
        Ok(Posts { ids, texts, labels, others })
    }

    fn label_values(&mut self, rows: &Rows) -> Result<Option<StringArray>, Problem> {
        let values = match &mut self.labels {
            LabelSource::None => return Ok(None),
            LabelSource::Column(column) => return strings(rows.table.column(*column)).map(Some),
            LabelSource::File(file) => file.labels_for(&rows.positions)?,
        };
        if values.is_none() {
            // The labels ran out. The message needs the number of posts.
            while self.next_rows()?.is_some() {}
            if let LabelSource::File(file) = &mut self.labels {
                file.require_count(self.rows_seen)?;
            }
        }
        Ok(values)
    }

    /// Counts the rest of the file's labels, so that the user sees them all at once.
    fn unclear_label(&mut self, value: &str, position: Position) -> Problem {
        while let Ok(Some(rows)) = self.next_rows() {
            let Ok(Some(values)) = self.label_values(&rows) else { break };
            self.parser.parse(&values).ok();
        }
        let place = match &self.labels {
            LabelSource::File(file) => file.place_of(position),
            _ => position.place,
        };
        let counts = self.parser.counts();
        self.blame_labels(Problem::UnclearLabel { place, value: excerpt(value), counts })
    }

    fn give_up_labels(&mut self, value: &str, position: Position) {
        self.labels = LabelSource::None;
        self.remarks.push(format!(
            "labels not used: cannot tell whether {:?} ({}) means aggressive. To get metrics, name \
             the aggressive labels with --positive A,B",
            excerpt(value),
            position.place
        ));
    }

    fn blame_labels(&self, problem: Problem) -> Problem {
        match &self.labels {
            LabelSource::File(file) => problem.in_file(&file.name),
            _ => problem,
        }
    }
}

impl Iterator for PostReader {
    type Item = Result<Posts, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let posts = self.next_posts().map_err(|problem| InputError::new(&self.name, problem));
        self.ended = !matches!(posts, Ok(Some(_)));
        posts.transpose()
    }
}

/// Whether an id went through a float, as `1.23457E+18` has.
fn is_rounded(id: &str) -> bool {
    id.contains(['.', ',']) && id.replace(',', ".").parse::<f64>().is_ok_and(|id| id >= 1e15)
}
