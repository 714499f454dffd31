//! CSV, TSV and their kin.

mod dialect;
mod records;

pub use dialect::Dialect;

use super::header::{Body, is_empty};
use crate::error::Problem;
use crate::formula::unguard;
use crate::names;
use crate::rows::{Rows, Source};
use crate::text::Text;
use records::Records;

pub struct Delimited {
    text: Text,
    records: Records,
    body: Body,
    format: &'static str,
    /// Only our own scores carry the formula guard. Elsewhere an apostrophe is the author's.
    guarded: bool,
}

impl Delimited {
    pub fn new(text: Text, mut dialect: Dialect) -> Self {
        let (records, format) = (dialect.records(), dialect.name());
        let guarded = names::are_scores(&dialect.header.names);
        if guarded {
            dialect.header.names.iter_mut().for_each(|name| *name = unguard(name).to_owned());
        }
        Self { text, records, format, guarded, body: Body::new(dialect.header) }
    }
}

impl Source for Delimited {
    fn describe(&self) -> String {
        self.text.describe(self.format)
    }

    fn next_rows(&mut self) -> Result<Rows, Problem> {
        while !self.body.rows.is_full() {
            let Some(record) = self.records.next(&mut self.text)? else { break };
            if !self.body.is_data(record.fault.is_none() && is_empty(record.cells())) {
                continue;
            }
            if let Some(fault) = record.fault {
                self.body.rows.reject(record.place, fault, record.raw);
                continue;
            }
            let guarded = self.guarded;
            let cells = record.cells().map(|cell| if guarded { unguard(cell) } else { cell });
            self.body.add(record.place, cells, || record.raw.to_vec());
        }
        self.body.rows.finish()
    }

    fn remarks(&self) -> Vec<String> {
        self.body.remarks().into_iter().chain(self.records.remarks()).collect()
    }
}
