//! Turns any format's batches of columns into batches of posts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{RecordBatch, StringArray};
use bronca_task::{Labels, Task};

use crate::columns::{Chooser, strings};
use crate::error::{InputError, Place, Problem};
use crate::label_column::{LabelCells, LabelColumn};
use crate::labels::{Meaning, require_positives};
use crate::markup::Markup;
use crate::notes::Note;
use crate::options::{LabelNeed, ReadOptions};
use crate::posts::{PostColumn, Posts, numbers_as_ids};
use crate::request::{LabelRequest, task_named};
use crate::rows::{Position, RawRows, RowSource, with_column};
use crate::skipped::SkippedRows;
use crate::supply::Supply;
use crate::{formats, limits};

/// A file whose columns are known, before any is chosen.
pub struct OpenTable {
    pub(crate) name: String,
    pub(crate) options: ReadOptions,
    source: Box<dyn RowSource>,
    /// Read early, to choose the columns by.
    first: RawRows,
    skipped: Option<SkippedRows>,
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
        let markup = Markup::of_column(chooser.name(text));
        let markup = markup.filter(|_| table.source.text_column().is_none());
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
        if !self.request.matters(&self.options) {
            let chooser = Chooser::new(&first.table, &self.options);
            let trials =
                self.request.columns(&chooser, self.text, &self.options).unwrap_or_default();
            if let Some(problem) = trials.into_iter().find_map(|it| it.first_unclear(first)) {
                self.give_up_labels(problem)?;
            }
        }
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

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file that the last batch came from.
    pub fn current_file(&self) -> String {
        self.source.current_file().unwrap_or_else(|| self.name.clone())
    }

    /// One line: the file, its format and the columns that were picked.
    pub fn describe(&self) -> String {
        let column = |index: usize| format!("{:?}", self.shape.schema_ref().field(index).name());
        let ids = self.id.map_or("row numbers".to_owned(), column);
        let labels = match &Vec::from_iter(self.labels.iter().map(LabelColumn::describe))[..] {
            [] => "no labels".to_owned(),
            names => format!("labels from {}", names.join(", ")),
        };
        let (name, format, text) = (&self.name, self.source.describe(), column(self.text));
        format!("{name}: {format}; text from {text}, ids from {ids}, {labels}")
    }

    /// What the user should be told once all is read: lines passed over, empty posts, labels left
    /// unused and where skipped rows went.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.source.notes();
        notes.extend(self.blank_posts.map(|(count, first)| Note::EmptyPosts { count, first }));
        notes.extend(self.notes.clone());
        notes.extend(self.labels.iter().flat_map(LabelColumn::notes));
        notes.extend(self.skipped.as_ref().and_then(SkippedRows::note));
        notes
    }

    /// The notes in English, each after the file's name.
    pub fn remarks(&self) -> Vec<String> {
        let worded = |note: &Note| match note {
            Note::InFile { .. } => note.to_string(),
            _ => format!("{}: {note}", self.name),
        };
        self.notes().iter().map(worded).collect()
    }

    pub fn format(&self) -> String {
        self.source.describe()
    }

    pub fn author(&self) -> Option<PostColumn> {
        self.author.map(|index| self.post_column(index))
    }

    /// A [`TimeColumn`](crate::TimeColumn) reads its cells.
    pub fn time(&self) -> Option<PostColumn> {
        self.time.map(|index| self.post_column(index))
    }

    /// Every column of the file, in its order.
    pub fn columns(&self) -> Vec<(String, PostColumn)> {
        let fields = self.shape.schema_ref().fields().iter().enumerate();
        fields.map(|(index, field)| (field.name().clone(), self.post_column(index))).collect()
    }

    fn post_column(&self, index: usize) -> PostColumn {
        match self.other_columns().iter().position(|other| *other == index) {
            Some(other) => PostColumn::Other(other),
            None if index == self.text => PostColumn::Text,
            None => PostColumn::Id,
        }
    }

    /// Under [`LabelNeed::IfPresent`] this turns false if a later label is unclear, and the labels
    /// already given should then be disregarded: ask again after the last batch.
    pub fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    /// The names of the columns, or of the file without its folder, that the labels come from.
    pub fn label_names(&self) -> Vec<String> {
        self.labels.iter().map(LabelColumn::short_name).collect()
    }

    /// False if the ids are the rows' numbers.
    pub fn has_ids(&self) -> bool {
        self.id.is_some()
    }

    /// The first of these comma-separated names that the file has, as a column of its batches.
    pub fn column(
        &self,
        typed: &str,
        flag: &'static str,
    ) -> Result<Option<PostColumn>, InputError> {
        let found = Chooser::new(&self.shape, &self.options).first_named(typed, flag);
        let found = found.map_err(|problem| InputError::new(&self.name, problem))?;
        Ok(found.map(|index| self.post_column(index)))
    }

    /// The error for a flag that names a column which the file lacks.
    pub fn no_column(&self, typed: &str, flag: &'static str) -> InputError {
        InputError::new(&self.name, Chooser::new(&self.shape, &self.options).absent(typed, flag))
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

    /// What only the whole file shows.
    fn check_labels(&mut self) -> Result<(), Problem> {
        self.require_label_count()?;
        let slip = self.labels.iter().find_map(|column| Some(column.blame(column.slip()?)));
        if let Some(problem) = slip.filter(|_| !self.options.soft_labels) {
            self.give_up_labels(problem)?;
        }
        if self.options.is_one_of_several {
            return Ok(());
        }
        let parsers = Vec::from_iter(self.labels.iter().map(|column| &column.parser));
        require_positives(&parsers).map_err(|(blamed, problem)| self.labels[blamed].blame(problem))
    }

    fn require_label_count(&mut self) -> Result<(), Problem> {
        self.labels.iter_mut().try_for_each(|column| match &mut column.cells {
            LabelCells::File(file) => file.require_count(self.rows_seen),
            LabelCells::Column(_) => Ok(()),
        })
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
        let mut meanings = Vec::new();
        while meanings.len() < self.labels.len() {
            let at = meanings.len();
            let values = self.label_values(at, &rows)?;
            if matches!(self.labels[at].cells, LabelCells::File(_)) {
                others = with_column(&others, "label", Arc::new(values.clone()))?;
            }
            match self.labels[at].parse(&values, &rows) {
                Ok(parsed) => meanings.push(parsed),
                Err(row) => self.unclear_label(at, values.value(row), rows.positions[row])?,
            }
        }
        Ok(Posts { labels: self.gather(&meanings, rows.positions.len()), ids, texts, others })
    }

    /// Puts the meanings of each column of labels under their head.
    fn gather(&mut self, meanings: &[Vec<Meaning>], rows: usize) -> Labels {
        let task = &self.request.task;
        let (mut labels, mut degrees) = (Labels::new(task), vec![None; task.width()]);
        for row in 0..rows {
            let mut class = None;
            for (column, meanings) in self.labels.iter().zip(meanings) {
                (degrees[column.head], class) = match meanings[row] {
                    Meaning::Degree(degree) => (Some(degree), None),
                    Meaning::Class(class) => (None, Some(class)),
                    Meaning::Unlabelled | Meaning::Unclear => (None, None),
                };
            }
            if self.request.finds_classes {
                self.classes.push(class);
            }
            match task.is_classes() {
                true => labels.push_class(class.map(usize::from)),
                false => labels.push(&degrees),
            }
        }
        labels
    }

    fn label_values(&mut self, at: usize, rows: &RawRows) -> Result<StringArray, Problem> {
        if let Some(values) = self.labels[at].values(rows)? {
            return Ok(values);
        }
        // The labels ran out. The message needs the number of posts.
        while self.next_rows()?.is_some() {}
        self.require_label_count()?;
        Ok(StringArray::new_null(rows.positions.len()))
    }

    fn unclear_label(&mut self, at: usize, value: &str, position: Position) -> Result<(), Problem> {
        // The rest of the column is counted, so that the user sees all its values at once.
        while self.request.matters(&self.options)
            && let Ok(Some(rows)) = self.next_rows()
            && let Ok(Some(values)) = self.labels[at].values(&rows)
        {
            self.labels[at].parser.parse(&values).ok();
        }
        let column = &self.labels[at];
        self.give_up_labels(column.blame(column.parser.unclear(column.place_of(position), value)))
    }

    /// Goes on without labels, unless they matter.
    fn give_up_labels(&mut self, problem: Problem) -> Result<(), Problem> {
        if self.request.matters(&self.options) {
            return Err(problem);
        }
        self.labels.clear();
        self.notes.push(Note::LabelsUnused(problem.to_string()));
        Ok(())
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
