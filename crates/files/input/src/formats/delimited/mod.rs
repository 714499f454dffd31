//! CSV, TSV and their kin.

mod cells;
mod dialect;
mod records;

pub use dialect::Dialect;

use super::header::{Body, is_empty};
use crate::error::Problem;
use crate::formula::unguard;
use crate::names;
use crate::notes::Note;
use crate::rows::{RawRows, RowSource};
use crate::text::Text;
use records::Records;

pub struct Delimited {
    text: Text,
    records: Records,
    body: Body,
    format: &'static str,
    /// Only our own scores carry the formula guard. Elsewhere an apostrophe is the author's.
    guarded_for: Option<u8>,
}

impl Delimited {
    pub fn new(text: Text, mut dialect: Dialect) -> Self {
        let (records, format) = (dialect.records(), dialect.name());
        // A spreadsheet may have saved our commas again as semicolons.
        let separator = if dialect.separator == b'\t' { b'\t' } else { b',' };
        let guarded_for = names::are_scores(&dialect.header.names).then_some(separator);
        for name in dialect.header.names.iter_mut().filter(|_| guarded_for.is_some()) {
            *name = unguard(name, separator).into_owned();
        }
        Self { text, records, format, guarded_for, body: Body::new(dialect.header) }
    }
}

impl RowSource for Delimited {
    fn describe(&self) -> String {
        self.text.describe(self.format)
    }

    fn next_rows(&mut self) -> Result<RawRows, Problem> {
        while !self.body.rows.is_full() {
            let may_wait = self.body.rows.is_empty();
            let Some(record) = self.records.next(&mut self.text, may_wait)? else { break };
            if !self.body.is_data(record.fault.is_none() && is_empty(record.cells())) {
                continue;
            }
            if let Some(fault) = record.fault.clone() {
                self.body.rows.reject(record.place, fault, record.raw);
                continue;
            }
            let content = || record.raw.to_vec();
            match self.guarded_for {
                Some(separator) => {
                    let cells = Vec::from_iter(record.cells().map(|cell| unguard(cell, separator)));
                    self.body.add(record.place, cells.iter().map(|cell| &**cell), content);
                }
                None => self.body.add(record.place, record.cells(), content),
            }
        }
        self.body.rows.finish()
    }

    fn notes(&self) -> Vec<Note> {
        self.body.notes().into_iter().chain(self.records.notes()).collect()
    }
}
