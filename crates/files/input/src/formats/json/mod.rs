//! JSON Lines, JSON arrays and Twitter's forms.
//!
//! A key may first appear in the last row, and every batch must have the same columns. So the file
//! is read twice: once for its keys and their types, and once for its values.

mod object;
mod posts;
mod quick;
mod survey;
mod twitter;
mod values;

use std::io::Seek;
use std::ops::Range;

pub use values::is_evident;

use crate::error::Problem;
use crate::options::ReadOptions;
use crate::rows::{RawRows, RowSource, RowsBuilder};
use crate::supply::{Supply, spool};
use crate::text::Text;
use object::{Fault, Object};
use survey::Keys;
use values::Values;

pub struct Json {
    values: Values,
    keys: Keys,
    options: ReadOptions,
    cells: RowCells,
    rows: RowsBuilder,
}

impl Json {
    pub fn open(supply: &Supply, text: Text, options: &ReadOptions) -> Result<Self, Problem> {
        let encoding = options.encoding.as_deref();
        let (keys, text) = if supply.can_reopen() {
            let keys = Keys::survey(Values::new(text), options)?;
            (keys, Text::open(supply.open(options.unpack_limit)?.stream, encoding)?)
        } else {
            // The copy is decoded already, unless all that was seen of it is ASCII.
            let encoding = text.is_decoded().then_some("utf-8");
            let mut copy = spool(text.into_stream())?;
            let first = Text::open(Box::new(copy.try_clone()?), encoding)?;
            let keys = Keys::survey(Values::new(first), options)?;
            copy.rewind()?;
            (keys, Text::open(Box::new(copy), encoding)?)
        };
        let (rows, options) = (RowsBuilder::new(&keys.names()), options.clone());
        Ok(Self { values: Values::new(text), keys, options, cells: RowCells::default(), rows })
    }
}

impl RowSource for Json {
    fn describe(&self) -> String {
        self.values.describe()
    }

    fn next_rows(&mut self) -> Result<RawRows, Problem> {
        while !self.rows.is_full() {
            let Some((place, value)) = self.values.next()? else { break };
            posts::each(value, &self.options, &mut |post, raw| {
                match post.and_then(|post| self.cells.fill(&post, &self.keys)) {
                    Ok(()) => self.rows.push(place, self.cells.iter()),
                    Err(Fault::TooDeep) => return Err(Problem::DeepJson(place)),
                    Err(Fault::Malformed(reason)) => {
                        self.rows.reject(place, crate::RowFault::Syntax(reason), raw)
                    }
                }
                Ok(())
            })?;
        }
        let rows = self.rows.finish()?;
        Ok(RawRows { table: self.keys.typed(&rows.table)?, ..rows })
    }
}

/// One row's cells in the order of the columns. Its buffers are reused.
#[derive(Default)]
struct RowCells {
    content: String,
    slots: Vec<CellSlot>,
}

#[derive(Clone, PartialEq)]
enum CellSlot {
    Absent,
    Null,
    Filled(Range<usize>),
}

impl RowCells {
    fn fill(&mut self, post: &Object, keys: &Keys) -> Result<(), Fault> {
        self.content.clear();
        self.slots.clear();
        self.slots.resize(keys.count(), CellSlot::Absent);
        let mut has_text = !keys.has_text();
        for (position, (key, value)) in post.members().iter().enumerate() {
            let malformed = |fault: &str| Fault::Malformed(format!("its key {key:?} {fault}"));
            let column = keys.column(key, position);
            let column = column.ok_or_else(|| malformed("was added during the reading"))?;
            if self.slots[column] != CellSlot::Absent {
                return Err(malformed("comes twice"));
            }
            has_text |= keys.may_be_text(column);
            let start = self.content.len();
            if keys.holds_json(column) {
                value.write_json(&mut self.content)?;
            } else if value.is_nested() {
                return Err(malformed("holds a list or an object"));
            } else {
                value.write_text(&mut self.content)?;
            }
            self.slots[column] = if value.is_null() {
                CellSlot::Null
            } else {
                CellSlot::Filled(start..self.content.len())
            };
        }
        if !has_text {
            return Err(Fault::Malformed("it lacks the key that holds the other posts".to_owned()));
        }
        Ok(())
    }

    fn iter(&self) -> impl Iterator<Item = Option<&str>> {
        self.slots.iter().map(|slot| match slot {
            CellSlot::Filled(span) => Some(&self.content[span.clone()]),
            CellSlot::Absent | CellSlot::Null => None,
        })
    }
}
