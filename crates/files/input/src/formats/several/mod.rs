//! Several files, a folder or a zip, as one table. Each file is read by its own format and columns.

mod members;
mod union;

use std::collections::VecDeque;
use std::path::Path;

use arrow_schema::SchemaRef;
use percent_encoding::percent_decode_str;

pub use members::{Members, files_in, may_hold_posts};

use crate::columns::Chooser;
use crate::error::Problem;
use crate::formats;
use crate::markup::Markup;
use crate::notes::Note;
use crate::options::ReadOptions;
use crate::rows::{RawRows, RowSource};
use crate::supply::Supply;
use union::{Roles, Union};

/// Of the files' own notes, and of the files that were left out.
const MOST_NOTES: usize = 10;
const MOST_EXAMPLES: usize = 3;

pub struct Member {
    supply: Supply,
    schema: SchemaRef,
    roles: Roles,
    markup: Option<Markup>,
    /// The columns that a folder such as `label=1` gives to the files inside it.
    partition: Vec<(String, String)>,
    format: String,
    is_export: bool,
    is_lines: bool,
    source: Option<Box<dyn RowSource>>,
    first: Option<RawRows>,
}

impl Member {
    fn new(
        supply: Supply,
        path: &Path,
        mut source: Box<dyn RowSource>,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let first = source.next_rows()?;
        let chooser = Chooser::new(&first.table, options).with_text(source.text_column());
        let roles = union::roles(&chooser, options)?;
        let markup = roles[0].and_then(|text| chooser.markup(text));
        let folders = path.parent().into_iter().flatten().filter_map(|name| name.to_str());
        let column = |(key, value): (&str, &str)| {
            let value = percent_decode_str(value).decode_utf8_lossy();
            (key.to_owned(), value.replace("__HIVE_DEFAULT_PARTITION__", ""))
        };
        Ok(Self {
            schema: first.table.schema(),
            partition: folders.filter_map(|name| name.split_once('=')).map(column).collect(),
            format: source.describe(),
            is_export: source.is_export(),
            is_lines: source.text_column().is_some() && !source.is_export(),
            source: Some(source),
            first: Some(first),
            supply,
            roles,
            markup,
        })
    }

    fn close_unless(&mut self, keeps_open: bool) {
        if !keeps_open && self.supply.can_reopen() {
            (self.source, self.first) = (None, None);
        }
    }

    fn next_rows(&mut self, options: &ReadOptions) -> Result<RawRows, Problem> {
        let source = match &mut self.source {
            Some(source) => source,
            closed => closed.insert(formats::open_rows(&self.supply, options)?),
        };
        let rows = self.first.take().map_or_else(|| source.next_rows(), Ok)?;
        if rows.table.schema() != self.schema {
            return Err(Problem::damaged("file", "its columns changed while it was read"));
        }
        Ok(rows)
    }
}

pub struct Several {
    /// The first is being read.
    members: VecDeque<Member>,
    union: Union,
    options: ReadOptions,
    description: String,
    /// In the files before this one, and in this one too.
    rows_before: u64,
    rows_seen: u64,
    notices: usize,
    notes: Vec<Note>,
}

impl Several {
    /// `gather` is given the options for each file. A zip of one file is as good as that file.
    pub fn open(
        options: &ReadOptions,
        is_zip: bool,
        gather: impl FnOnce(&mut Members, &ReadOptions) -> Result<(), Problem>,
    ) -> Result<Self, Problem> {
        let options = ReadOptions { is_one_of_several: true, is_live: false, ..options.clone() };
        let mut members = Members::default();
        gather(&mut members, &options)?;
        let Members { read, mut left_out } = members;
        let union = Union::of(&read, !is_zip || read.len() > 1, &options)?;
        let mut formats = Vec::from_iter(read.iter().map(|member| member.format.as_str()));
        formats.sort_unstable();
        formats.dedup();
        let description = match read.len() {
            1 => format!("one file ({})", formats[0]),
            count => format!("{count} files ({})", formats.join(", ")),
        };
        let count = left_out.len();
        left_out.truncate(MOST_EXAMPLES);
        let notes =
            Vec::from_iter((count > 0).then_some(Note::FilesLeftOut { count, examples: left_out }));
        let members = read.into();
        Ok(Self {
            members,
            union,
            options,
            description,
            rows_before: 0,
            rows_seen: 0,
            notices: 0,
            notes,
        })
    }

    fn finish_member(&mut self) {
        let Some(Member { supply, source: Some(source), .. }) = self.members.pop_front() else {
            return;
        };
        self.rows_before = self.rows_seen;
        for note in source.notes() {
            match note {
                Note::Notices(count) => self.notices += count,
                _ if self.notes.len() >= MOST_NOTES => {}
                note => self.notes.push(Note::InFile { file: supply.name(), note: Box::new(note) }),
            }
        }
    }
}

impl RowSource for Several {
    fn describe(&self) -> String {
        self.description.clone()
    }

    fn next_rows(&mut self) -> Result<RawRows, Problem> {
        while let Some(member) = self.members.front_mut() {
            let mut rows = member.next_rows(&self.options)?;
            if rows.is_end() {
                self.finish_member();
                continue;
            }
            let bad = rows.bad.iter_mut().map(|bad| &mut bad.position);
            for position in rows.positions.iter_mut().chain(bad) {
                position.number += self.rows_before;
                self.rows_seen += 1;
            }
            return Ok(RawRows { table: self.union.widen(member, &rows)?, ..rows });
        }
        Ok(RawRows { table: self.union.empty(), positions: Vec::new(), bad: Vec::new() })
    }

    fn text_column(&self) -> Option<&str> {
        Some(self.union.text_column())
    }

    fn current_file(&self) -> Option<String> {
        self.members.front().map(|member| member.supply.name())
    }

    fn notes(&self) -> Vec<Note> {
        Note::counting(Note::Notices, self.notices).into_iter().chain(self.notes.clone()).collect()
    }
}
