//! Splits one record into cells.
//!
//! CSV libraries read past a broken quote and merge the rows around it. Here a quote that opens a
//! cell must close at the cell's end, or the record is broken.

use std::ops::Range;

use memchr::{memchr, memchr2};

use crate::limits;

/// The separator of a table with one column: a byte that UTF-8 never holds.
pub const NO_SEPARATOR: u8 = 0xff;

#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    /// `"a ""b"""`, the standard.
    Doubled,
    /// `"a \"b\""`, from R's `write.table` and from Spark.
    Backslash,
    /// Quotes are ordinary characters, as in most corpora's TSV.
    None,
}

pub enum Unsplit {
    Broken,
    /// The record goes on past the bytes at hand.
    Short,
}

pub enum Span {
    InRecord(Range<usize>),
    Unescaped(Range<usize>),
}

/// The last record's cells. Its buffers are reused.
#[derive(Default)]
pub struct Cells {
    pub spans: Vec<Span>,
    pub unescaped: Vec<u8>,
    pub has_quotes: bool,
}

/// The bytes at which a record starts, and how they are laid out.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub bytes: &'a [u8],
    /// Whether the file ends where they do.
    pub is_last: bool,
    pub separator: u8,
    pub line_break: u8,
    pub quoting: Quoting,
}

impl Window<'_> {
    /// Spaces around a quoted cell are padding where quotes are never the post's own.
    fn after_padding(&self, at: usize) -> usize {
        let is_padding = |byte: &&u8| **byte == b' ' && matches!(self.separator, b',' | b';');
        at + self.bytes[at..].iter().take_while(is_padding).count()
    }

    /// Where the cell ends that goes on at `at`, outside quotes.
    fn cell_end(&self, at: usize) -> Result<usize, Unsplit> {
        match memchr2(self.separator, self.line_break, &self.bytes[at..]) {
            Some(length) => Ok(at + length),
            None if self.is_last => Ok(self.bytes.len()),
            None => Err(Unsplit::Short),
        }
    }

    fn ends_record(&self, at: usize) -> bool {
        self.bytes.get(at) != Some(&self.separator)
    }
}

impl Cells {
    /// Gives the record's length with its line break.
    pub fn split(&mut self, window: Window) -> Result<usize, Unsplit> {
        self.spans.clear();
        self.unescaped.clear();
        self.has_quotes = false;
        let mut at = 0;
        loop {
            let end = self.add_cell(window, at)?;
            if window.ends_record(end) {
                return Ok(window.bytes.len().min(end + 1));
            }
            // One cell too many is enough to refuse the row.
            self.spans.truncate(limits::COLUMNS + 1);
            at = end + 1;
        }
    }

    /// Gives the place of the separator or the line break after it.
    fn add_cell(&mut self, window: Window, at: usize) -> Result<usize, Unsplit> {
        let opening = window.after_padding(at);
        if window.quoting != Quoting::None && window.bytes.get(opening) == Some(&b'"') {
            if opening == at {
                return self.add_quoted(window, at + 1);
            }
            // After a space, a quote may well be the post's. It is not followed to another line.
            let line = memchr(window.line_break, &window.bytes[at..]).map(|length| at + length + 1);
            let bytes = &window.bytes[..line.unwrap_or(window.bytes.len())];
            if let Ok(end) = self.add_quoted(Window { bytes, ..window }, opening + 1) {
                return Ok(end);
            }
        }
        let end = window.cell_end(at)?;
        let returns = window.bytes[at..end].iter().rev().take_while(|byte| is_break(byte));
        let returns = if window.ends_record(end) { returns.count() } else { 0 };
        self.spans.push(Span::InRecord(at..end - returns));
        Ok(end)
    }

    fn add_quoted(&mut self, window: Window, start: usize) -> Result<usize, Unsplit> {
        let escape = if window.quoting == Quoting::Backslash { b'\\' } else { b'"' };
        let (bytes, first) = (window.bytes, self.unescaped.len());
        let (mut copied, mut at) = (start, start);
        let closing = loop {
            let unclosed = if window.is_last { Unsplit::Broken } else { Unsplit::Short };
            let mark = at + memchr2(b'"', escape, &bytes[at..]).ok_or(unclosed)?;
            let is_escapable = |next: &u8| *next == b'"' || *next == escape;
            at = mark + 1;
            if bytes[mark] == escape && bytes.get(at).is_some_and(is_escapable) {
                self.unescaped.extend_from_slice(&bytes[copied..mark]);
                (copied, at) = (at, at + 1);
            } else if bytes[mark] == b'"' {
                break mark;
            }
        };
        let after = window.after_padding(closing + 1);
        let end = window.cell_end(after)?;
        if end > after && !(window.ends_record(end) && bytes[after..end].iter().all(is_break)) {
            return Err(Unsplit::Broken);
        }
        self.has_quotes = true;
        self.spans.push(if copied == start {
            Span::InRecord(start..closing)
        } else {
            self.unescaped.extend_from_slice(&bytes[copied..closing]);
            Span::Unescaped(first..self.unescaped.len())
        });
        Ok(end)
    }
}

fn is_break(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}
