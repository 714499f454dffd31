//! JSON and JSON Lines, flat or nested, and the exports in exports.toml.
//!
//! A key may first appear in the last row, and every batch must have the same columns. So after a
//! look at its first posts, the file is read twice: for its keys and their types, and for its values.

mod exports;
mod path;
mod posts;
mod records;
mod shape;
mod survey;
mod text_keys;
mod value;
mod walk;

use std::collections::VecDeque;

pub use records::is_evident;

use super::passes::Passes;
use crate::error::{Place, Problem, RowFault};
use crate::notes::Note;
use crate::options::ReadOptions;
use crate::rows::{RawRows, RowSource, RowsBuilder};
use crate::supply::{CHUNK, Supply};
use crate::text::{Text, as_str};
use exports::EXPORTS;
use posts::PostFinder;
use records::Records;
use shape::Shape;
use survey::Keys;
use value::{Member, Object, Value};

/// What the rows of one value may take up, since each has a cell for every column.
const VALUE_BYTES: usize = 256 << 20;

pub struct Json {
    records: Records,
    finder: PostFinder,
    table: Table,
}

/// The rows that have been read and not yet handed on.
struct Table {
    keys: Keys,
    rows: RowsBuilder,
    /// One value may hold several batches of posts.
    full: VecDeque<RawRows>,
    /// For each column, which of the row's cells fills it.
    slots: Vec<Option<usize>>,
    late_key: Option<String>,
}

impl Json {
    pub fn open(supply: &Supply, mut text: Text, options: &ReadOptions) -> Result<Self, Problem> {
        while text.is_live() && has_only_other_events(&text) && text.extend()? {}
        let can_stream = records::is_one_a_line(text.rest());
        let mut passes = Passes::new(supply, text, can_stream, options)?;
        let shape = Shape::of(Records::new(passes.preview()?), options)?;
        let mut finder = PostFinder::new(shape, options);
        let mut keys = Keys::survey(Records::new(passes.preview()?), &mut finder, options)?;
        let text = passes.last()?;
        if text.is_live() {
            keys.allow_any_value();
        }
        let rows = RowsBuilder::new(&keys.names);
        let table = Table { keys, rows, full: VecDeque::new(), slots: Vec::new(), late_key: None };
        Ok(Self { records: Records::new(text), finder, table })
    }
}

/// A stream's first post settles its columns, and a like or a deletion may come before it.
fn has_only_other_events(text: &Text) -> bool {
    let is_other_event = |line: &str| {
        Object::parse(line).is_ok_and(|object| EXPORTS.iter().any(|it| it.is_other_event(&object)))
    };
    text.rest().len() < CHUNK
        && as_str(text.head().rest()).is_some_and(|head| head.lines().all(is_other_event))
}

impl RowSource for Json {
    fn describe(&self) -> String {
        self.records.describe(self.finder.shape.exports.first().map(|it| it.name.as_str()))
    }

    fn next_rows(&mut self) -> Result<RawRows, Problem> {
        let table = &mut self.table;
        while table.full.is_empty() && table.rows.wants_more(self.records.would_wait()) {
            let Some(record) = self.records.next()? else { break };
            let take = |cells: Result<&[Member], RowFault>, place, json: &[u8]| {
                if let Err(fault) = cells.and_then(|cells| table.push(cells, place)) {
                    table.rows.reject(place, fault, json);
                }
                table.set_aside_if_full(record.place)
            };
            self.finder.each(&record, take)?;
        }
        let rows = table.full.pop_front().map_or_else(|| table.rows.finish(), Ok)?;
        Ok(RawRows { table: table.keys.typed(&rows.table)?, ..rows })
    }

    fn text_column(&self) -> Option<&str> {
        self.is_export().then_some(&self.finder.shape.text)
    }

    fn is_export(&self) -> bool {
        !self.finder.shape.exports.is_empty()
    }

    fn notes(&self) -> Vec<Note> {
        let late_key = self.table.late_key.clone().map(Note::LateKey);
        Note::counting(Note::Notices, self.finder.left_out).into_iter().chain(late_key).collect()
    }
}

impl Table {
    fn push(&mut self, cells: &[Member], place: Place) -> Result<(), RowFault> {
        self.slots.clear();
        self.slots.resize(self.keys.names.len(), None);
        for (position, (key, _)) in cells.iter().enumerate() {
            let Some(column) = self.keys.column(key, position) else {
                self.late_key.get_or_insert_with(|| key.to_string());
                continue;
            };
            if self.slots[column].replace(position).is_some() {
                return Err(RowFault::RepeatedKey(key.to_string()));
            }
        }
        let cell = |(column, slot): (usize, &Option<usize>)| {
            let value: Value = Some(cells[(*slot)?].1).filter(|value| !value.is_null())?;
            Some(if self.keys.holds_json(column) { value.0.into() } else { value.text() })
        };
        self.rows.push(place, self.slots.iter().enumerate().map(cell));
        Ok(())
    }

    fn set_aside_if_full(&mut self, place: Place) -> Result<(), Problem> {
        if !self.rows.is_full() {
            return Ok(());
        }
        self.full.push_back(self.rows.finish()?);
        let bytes: usize = self.full.iter().map(|rows| rows.table.get_array_memory_size()).sum();
        if bytes > VALUE_BYTES { Err(Problem::LongRow(place)) } else { Ok(()) }
    }
}
