//! The posts to score: the rows of the inputs that are wanted, and a look at their language.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use arrow_array::RecordBatch;
use arrow_schema::Schema;
use bronca_detect::Sample;
use bronca_input::{Note, PostColumn, PostReader, Posts, ReadOptions, SPLIT_COLUMNS, SplitMark};
use bronca_stage::note;
use bronca_task::Task;

/// A stream may never end, so its language is judged after this many posts.
const POSTS_TO_JUDGE_A_STREAM: u64 = 200;
/// A folder may hold thousands of files.
const MOST_WARNINGS: usize = 10;

pub struct Reading {
    pub reader: PostReader,
    task: Task,
    split: Option<(PostColumn, SplitMark)>,
    /// The columns that the user named for a purpose, which go out under its name.
    renamed: Vec<(usize, &'static str)>,
    is_live: bool,
    /// The file being read and its posts, until they are judged.
    file: String,
    sample: Option<Sample>,
    warnings: usize,
    told_of_late_key: bool,
}

impl Reading {
    pub fn open(
        paths: &[PathBuf],
        options: &ReadOptions,
        task: &Task,
        split: Option<SplitMark>,
    ) -> Result<Self> {
        let reader = PostReader::open_all_for(paths, options, task)?;
        note(reader.describe());
        let split = split.map(|mark| split_column(&reader).map(|column| (column, mark)));
        let named = [
            (options.author_column.as_ref().and(reader.author()), "author"),
            (options.time_column.as_ref().and(reader.time()), "time"),
        ];
        let renamed = named.into_iter().filter_map(|(column, name)| match column {
            Some(PostColumn::Other(index)) => Some((index, name)),
            _ => None,
        });
        Ok(Self {
            task: task.clone(),
            split: split.transpose()?,
            renamed: renamed.collect(),
            is_live: options.is_live,
            file: reader.current_file(),
            sample: Some(Sample::default()),
            warnings: 0,
            told_of_late_key: false,
            reader,
        })
    }

    /// No posts, with the columns of every batch.
    pub fn empty_batch(&self) -> Result<Posts> {
        self.wanted(self.reader.empty_batch())
    }

    pub fn next_batch(&mut self) -> Result<Option<Posts>> {
        let Some(posts) = self.reader.next().transpose()? else {
            self.judge_language();
            return Ok(None);
        };
        let (posts, file) = (self.wanted(posts)?, self.reader.current_file());
        if file != self.file {
            self.judge_language();
            (self.file, self.sample) = (file, Some(Sample::default()));
        }
        self.sample.iter_mut().for_each(|sample| sample.extend(posts.texts.iter().flatten()));
        if self.is_live {
            self.tell_early();
        }
        Ok(Some(posts))
    }

    /// What would otherwise wait for the end.
    fn tell_early(&mut self) {
        if self.sample.as_ref().is_some_and(|it| it.offered() >= POSTS_TO_JUDGE_A_STREAM) {
            self.judge_language();
        }
        let late_key = self.reader.notes().into_iter().find(|it| matches!(it, Note::LateKey(_)));
        if let Some(late_key) = late_key.filter(|_| !self.told_of_late_key) {
            note(format!("{}: {late_key}", self.file));
            self.told_of_late_key = true;
        }
    }

    fn judge_language(&mut self) {
        let sample = self.sample.take().filter(|_| self.warnings < MOST_WARNINGS);
        if let Some(foreign) = sample.and_then(|sample| sample.foreign_to(&self.task)) {
            note(format!("warning: {}: {foreign}", self.file));
            self.warnings += 1;
        }
    }

    fn wanted(&self, mut posts: Posts) -> Result<Posts> {
        if let Some((column, mark)) = self.split {
            let cells = posts.cells(column)?;
            let is_marked = |cell| SplitMark::of(cell) == Some(mark);
            posts = posts.filter(&Vec::from_iter(cells.iter().flatten().map(is_marked)));
        }
        for &(index, name) in &self.renamed {
            posts.others = renamed(&posts.others, index, name)?;
        }
        Ok(posts)
    }
}

/// Reads on a thread of its own, so that waiting for a pipe holds up no scores.
pub struct ReadingAhead {
    batches: Receiver<Result<Posts>>,
    thread: JoinHandle<Reading>,
}

impl ReadingAhead {
    pub fn start(mut reading: Reading) -> Self {
        let (sender, batches) = sync_channel(1);
        let thread = std::thread::spawn(move || {
            while let Some(batch) = reading.next_batch().transpose()
                && sender.send(batch).is_ok()
            {}
            reading
        });
        Self { batches, thread }
    }

    pub fn next_batch(&mut self, may_wait: bool) -> Result<Option<Posts>> {
        if may_wait { self.batches.recv().ok() } else { self.batches.try_recv().ok() }.transpose()
    }

    /// Call this only after the last batch.
    pub fn finish(self) -> Reading {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn split_column(reader: &PostReader) -> Result<PostColumn> {
    let column = reader.column(SPLIT_COLUMNS, "--split")?;
    column.with_context(|| format!("{} has no column `split`: leave out --split", reader.name()))
}

fn renamed(table: &RecordBatch, index: usize, name: &str) -> Result<RecordBatch> {
    let fields = table.schema_ref().fields().iter().enumerate().map(|(at, field)| {
        let new_name = match field.name() {
            _ if at == index => name.to_owned(),
            own if own.eq_ignore_ascii_case(name) => format!("input_{own}"),
            own => own.clone(),
        };
        field.as_ref().clone().with_name(new_name)
    });
    let schema = Arc::new(Schema::new(Vec::from_iter(fields)));
    Ok(RecordBatch::try_new(schema, table.columns().to_vec())?)
}
