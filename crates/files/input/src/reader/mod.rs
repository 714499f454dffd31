//! Turns any format's batches of columns into batches of posts.

mod description;
mod labelling;
mod opening;

use arrow_array::RecordBatch;

pub use opening::OpenTable;

use crate::columns::strings;
use crate::error::{InputError, Place, Problem};
use crate::label_column::LabelColumn;
use crate::limits;
use crate::markup::Markup;
use crate::notes::Note;
use crate::options::ReadOptions;
use crate::posts::{Posts, numbers_as_ids};
use crate::request::LabelRequest;
use crate::rows::{RawRows, RowSource};
use crate::skipped::SkippedRows;

/// An iterator over a file's posts, in batches of bounded size. It ends at its first error.
pub struct PostReader {
    pub(crate) name: String,
    pub(crate) options: ReadOptions,
    source: Box<dyn RowSource>,
    first: Option<RawRows>,
    /// The file's columns, with its first row as a sample for messages.
    shape: RecordBatch,
    text: usize,
    markup: Option<Markup>,
    id: Option<usize>,
    author: Option<usize>,
    time: Option<usize>,
    request: LabelRequest,
    pub(crate) labels: Vec<LabelColumn>,
    /// Each row's place among its parser's classes, while the task is still to be found.
    pub(crate) classes: Vec<Option<u8>>,
    skipped: Option<SkippedRows>,
    empty: Posts,
    notes: Vec<Note>,
    /// How many posts hold nothing, and where the first is. A row of totals looks like that.
    blank_posts: Option<(usize, Place)>,
    rows_seen: u64,
    ended: bool,
}

impl PostReader {
    fn new(table: OpenTable, request: LabelRequest) -> Result<Self, Problem> {
        let chooser = table.chooser();
        let text = chooser.text()?;
        let (labels, notes) = match request.columns(&chooser, text, &table.options) {
            Ok(labels) => (labels, Vec::new()),
            Err(problem) if request.matters(&table.options) => return Err(problem),
            Err(_) => {
                (Vec::new(), vec![Note::LabelsUnused("choose them with --label-column".into())])
            }
        };
        let (id, author, time) = (chooser.id(text)?, chooser.author()?, chooser.time()?);
        let markup = chooser.markup(text);
        let OpenTable { name, options, source, first, skipped } = table;
        let mut reader = Self {
            name,
            options,
            source,
            first: None,
            shape: first.table.slice(0, first.positions.len().min(1)),
            text,
            markup,
            id,
            author,
            time,
            request,
            labels,
            classes: Vec::new(),
            skipped,
            empty: Posts::from_texts(Vec::new()),
            notes,
            blank_posts: None,
            rows_seen: 0,
            ended: false,
        };
        reader.preview(&first)?;
        reader.first = Some(first);
        Ok(reader)
    }

    /// Learns from the first batch what callers want to know before they iterate.
    fn preview(&mut self, first: &RawRows) -> Result<(), Problem> {
        self.try_labels(first)?;
        if let Some(id) = self.id {
            let ids = strings(first.table.column(id))?;
            if let Some(rounded) = ids.iter().flatten().find(|id| is_rounded(id)) {
                self.notes.push(Note::RoundedIds(rounded.to_owned()));
            }
        }
        let table = RecordBatch::new_empty(self.shape.schema());
        self.empty = self.posts(RawRows { table, positions: Vec::new(), bad: Vec::new() })?;
        Ok(())
    }

    /// Saves the skipped rows, and says how many there were.
    pub fn finish(self) -> Result<usize, InputError> {
        let Some(mut skipped) = self.skipped else { return Ok(0) };
        skipped.commit().map_err(|problem| InputError::new(&self.name, problem))?;
        Ok(skipped.count)
    }

    fn next_posts(&mut self) -> Result<Option<Posts>, Problem> {
        while let Some(rows) = self.next_rows()? {
            let file = self.current_file();
            for bad in &rows.bad {
                let Some(skipped) = &mut self.skipped else {
                    let fault = bad.fault.clone();
                    return Err(Problem::BadRow { place: bad.position.place, fault });
                };
                skipped.add(bad, &file)?;
            }
            if !rows.positions.is_empty() {
                return self.posts(rows).map(Some);
            }
        }
        self.check_labels().map(|()| None)
    }

    fn next_rows(&mut self) -> Result<Option<RawRows>, Problem> {
        let rows = match self.first.take() {
            Some(rows) => rows,
            None => self.source.next_rows()?,
        };
        self.rows_seen += (rows.positions.len() + rows.bad.len()) as u64;
        Ok(Some(rows).filter(|rows| !rows.is_end()))
    }

    fn other_columns(&self) -> Vec<usize> {
        let is_other = |column: &usize| *column != self.text && Some(*column) != self.id;
        (0..self.shape.num_columns()).filter(is_other).collect()
    }

    fn posts(&mut self, rows: RawRows) -> Result<Posts, Problem> {
        let mut texts = strings(rows.table.column(self.text))?;
        if let Some(markup) = self.markup {
            texts = markup.undo_each(&texts);
        }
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
        let mut others = rows.table.project(&self.other_columns())?;
        let labels = self.read_labels(&rows, &mut others)?;
        Ok(Posts { labels, ids, texts, others })
    }
}

impl Iterator for PostReader {
    type Item = Result<Posts, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let posts =
            self.next_posts().map_err(|problem| InputError::new(&self.current_file(), problem));
        self.ended = !matches!(posts, Ok(Some(_)));
        posts.transpose()
    }
}

/// Whether an id went through a float, as `1.23457E+18` has.
fn is_rounded(id: &str) -> bool {
    id.contains(['.', ',']) && id.replace(',', ".").parse::<f64>().is_ok_and(|id| id >= 1e15)
}
