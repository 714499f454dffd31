//! A file that `bronca score` wrote, held in memory.

mod columns;

use std::path::Path;

use arrow_array::{Array, StringArray};
use bronca_input::{DateOrder, LabelNeed, Note, PostColumn, PostReader, Posts, ReadOptions};
use bronca_input::{TimeColumn, Times, is_missing};
use bronca_split::Grouper;
use bronca_task::Task;
use chrono::{NaiveDateTime, TimeZone};
use chrono_tz::Tz;

use self::columns::{BadCell, HeadScores, ScoreColumns};
use crate::FindingsError;
use crate::names::Names;

/// What Reddit writes for every author who has left.
const NO_AUTHOR: &str = "[deleted]";
const QUOTED_LETTERS: usize = 40;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(about = None, long_about = None)]
pub struct ScoresOptions {
    /// The column that holds the posts [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    pub text_column: Option<String>,
    /// The column that says who wrote each post [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    pub author_column: Option<String>,
    /// The column that says when [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    pub time_column: Option<String>,
    /// Whether 03/04/2024 starts with the day or the month [default: from the other dates]
    #[arg(long, value_enum)]
    pub date_order: Option<DateOrder>,
    /// Where days begin and end, such as America/Mexico_City [default: UTC, or as the file has it]
    #[arg(long, value_name = "ZONE", value_parser = time_zone)]
    pub time_zone: Option<Tz>,
}

fn time_zone(name: &str) -> Result<Tz, &'static str> {
    name.parse().map_err(|_| "give a name from the IANA database, such as America/Mexico_City")
}

pub struct ScoredPosts {
    /// The file, as messages call it.
    pub(crate) name: String,
    /// Without its folder, and `None` for standard input.
    pub(crate) file_name: Option<String>,
    pub(crate) task: Task,
    pub(crate) heads: Vec<HeadScores>,
    /// How many posts have a label from the review page in place of a verdict.
    pub(crate) reviewed: usize,
    pub(crate) author_names: Names,
    /// That of the times, unless the file names none.
    pub(crate) zone: Option<Tz>,
    pub(crate) time_notes: Vec<Note>,
    batches: Vec<Batch>,
    /// Each is empty if the file has no such column.
    authors: Vec<Option<u32>>,
    times: Vec<Option<NaiveDateTime>>,
    remarks: Vec<String>,
}

/// Texts stay as they were read, since joining them would need their room twice.
struct Batch {
    first_row: usize,
    ids: StringArray,
    texts: StringArray,
}

impl ScoredPosts {
    pub fn read(path: &Path, options: &ScoresOptions) -> Result<Self, FindingsError> {
        let ScoresOptions { text_column, author_column, time_column, date_order, time_zone } =
            options.clone();
        let reading = ReadOptions {
            text_column,
            author_column,
            time_column,
            date_order,
            ..Default::default()
        };
        let mut reader = PostReader::open(path, &reading, LabelNeed::Ignored)?;
        let (name, others) = (reader.name().to_owned(), reader.empty_batch().others.schema());
        let names = Vec::from_iter(others.fields().iter().map(|field| field.name().as_str()));
        let Some(columns) = ScoreColumns::among(&names) else {
            return Err(FindingsError::NoScores(name));
        };
        let mut all = Self::empty(path, name, &columns.task);
        let (author, time, mut times) =
            (reader.author(), reader.time(), TimeColumn::new(date_order));
        for posts in &mut reader {
            let posts = posts?;
            all.add(&posts, &columns, author)?;
            if let Some(time) = time {
                times.extend(posts.cells(time)?.iter().flatten());
            }
        }
        if all.is_empty() {
            return Err(FindingsError::NoPosts(all.name));
        }
        all.set_times(times.finish(), time_zone)?;
        all.remarks = [sources(&reader)].into_iter().chain(reader.remarks()).collect();
        all.remarks.extend(all.time_notes.iter().map(|note| format!("{}: {note}", all.name)));
        Ok(all)
    }

    fn empty(path: &Path, name: String, task: &Task) -> Self {
        let file_name = path.file_name().filter(|&name| name != "-");
        Self {
            name,
            file_name: file_name.map(|name| name.display().to_string()),
            task: task.clone(),
            heads: vec![HeadScores::default(); task.width()],
            reviewed: 0,
            author_names: Names::default(),
            zone: None,
            time_notes: Vec::new(),
            batches: Vec::new(),
            authors: Vec::new(),
            times: Vec::new(),
            remarks: Vec::new(),
        }
    }

    fn add(
        &mut self,
        posts: &Posts,
        columns: &ScoreColumns,
        author: Option<PostColumn>,
    ) -> Result<(), FindingsError> {
        let first_row = self.len();
        let blame = |BadCell { column, row, wanted }| {
            let cells = posts.cells(PostColumn::Other(column));
            let quote =
                |cells: StringArray| cells.value(row).chars().take(QUOTED_LETTERS).collect();
            FindingsError::BadScore {
                file: self.name.clone(),
                post: first_row + row + 1,
                column: posts.others.schema().field(column).name().clone(),
                value: cells.map(quote).unwrap_or_default(),
                wanted,
            }
        };
        self.reviewed += columns.read(posts, &mut self.heads, blame)?;
        if let Some(author) = author {
            for name in posts.cells(author)?.iter().flatten().map(str::trim) {
                let is_known = !is_missing(name) && name != NO_AUTHOR;
                self.authors.push(is_known.then(|| self.author_names.number(name)));
            }
        }
        self.batches.push(Batch { first_row, ids: posts.ids.clone(), texts: posts.texts.clone() });
        Ok(())
    }

    fn set_times(&mut self, times: Times, wanted: Option<Tz>) -> Result<(), FindingsError> {
        (self.times, self.time_notes) = (times.moments, times.notes);
        self.zone = times.in_utc.then(|| wanted.unwrap_or(Tz::UTC));
        let Some(zone) = wanted else { return Ok(()) };
        if !times.in_utc {
            return Err(FindingsError::NoInstants(self.name.clone()));
        }
        for (time, _) in self.times.iter_mut().zip(times.zoned).filter(|&(_, is_zoned)| is_zoned) {
            *time = time.map(|time| zone.from_utc_datetime(&time).naive_local());
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.batches.last().map_or(0, |last| last.first_row + last.texts.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    /// Which columns were used, and what else the user should know of the reading.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    pub(crate) fn id(&self, row: usize) -> &str {
        let batch = self.batch_of(row);
        batch.ids.value(row - batch.first_row)
    }

    pub(crate) fn text(&self, row: usize) -> &str {
        let batch = self.batch_of(row);
        batch.texts.value(row - batch.first_row)
    }

    fn batch_of(&self, row: usize) -> &Batch {
        &self.batches[self.batches.partition_point(|batch| batch.first_row <= row) - 1]
    }

    pub(crate) fn has_authors(&self) -> bool {
        self.author_names.all().len() > 0
    }

    pub(crate) fn author(&self, row: usize) -> Option<u32> {
        *self.authors.get(row)?
    }

    pub(crate) fn author_name(&self, row: usize) -> Option<&str> {
        Some(self.author_names.name(self.author(row)?))
    }

    pub(crate) fn has_times(&self) -> bool {
        self.times.iter().any(Option::is_some)
    }

    /// As the clock read in [`zone`](Self::zone).
    pub(crate) fn time(&self, row: usize) -> Option<NaiveDateTime> {
        *self.times.get(row)?
    }

    /// In ISO 8601, marked if it is UTC.
    pub(crate) fn written_time(&self, row: usize) -> Option<String> {
        let mark = if self.zone == Some(Tz::UTC) { "Z" } else { "" };
        Some(format!("{:?}{mark}", self.time(row)?))
    }

    /// For each post, the first of its copies and retweets.
    pub(crate) fn copy_groups(&self) -> Vec<u32> {
        let mut grouper = Grouper::default();
        for batch in &self.batches {
            grouper.extend(&Vec::from_iter(batch.texts.iter().flatten()));
        }
        grouper.finish()
    }
}

fn sources(reader: &PostReader) -> String {
    let columns = reader.columns();
    let source = |what: &str, wanted: Option<PostColumn>| match columns
        .iter()
        .find(|(_, column)| Some(*column) == wanted)
    {
        Some((name, _)) => format!("{what}s from {name:?}"),
        None => format!("no {what}s (name their column with --{what}-column)"),
    };
    let (authors, times) = (source("author", reader.author()), source("time", reader.time()));
    format!("{}: {authors}, {times}", reader.name())
}
