//! Takes a table's records from its text, and decides what becomes of those with stray quotes.

use memchr::{memchr_iter, memchr2};

use super::cells::{Cells, Quoting, Span, Unsplit, Window};
use crate::error::{Place, Problem, RowFault};
use crate::limits;
use crate::notes::Note;
use crate::text::{Text, as_str, without_line_break};

pub struct Record<'a> {
    pub place: Place,
    pub raw: &'a [u8],
    pub fault: Option<RowFault>,
    content: &'a str,
    unescaped: &'a str,
    spans: &'a [Span],
}

impl<'a> Record<'a> {
    /// There are none if the record is not UTF-8.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        let Self { content, unescaped, .. } = *self;
        self.spans.iter().map(move |span| match span {
            Span::InRecord(span) => &content[span.clone()],
            Span::Unescaped(span) => &unescaped[span.clone()],
        })
    }
}

/// What to make of quotes that make no sense, or that pair up around what look like whole rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Strays {
    /// Only the first kind is a fault, for we know the writer or are still trying layouts.
    Unlikely,
    /// The first kind is a fault, and the second is pointed out.
    Doubted,
    /// The line is taken as it stands.
    Literal,
}

pub struct Records {
    separator: u8,
    quoting: Quoting,
    width: usize,
    strays: Strays,
    literal_lines: usize,
    doubtful: Option<Place>,
    cells: Cells,
}

impl Records {
    pub fn new(separator: u8, quoting: Quoting) -> Self {
        let (strays, cells) = (Strays::Unlikely, Cells::default());
        Self { separator, quoting, width: 0, strays, literal_lines: 0, doubtful: None, cells }
    }

    pub fn with_width(self, width: usize, strays: Strays) -> Self {
        Self { width, strays, ..self }
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let literal = Note::counting(Note::StrayQuotes, self.literal_lines);
        literal.into_iter().chain(self.doubtful.map(Note::DoubtfulQuotes))
    }

    /// Nothing at the end, nor when a live stream has no whole record yet unless it `may_wait`.
    pub fn next<'a>(
        &'a mut self,
        text: &'a mut Text,
        may_wait: bool,
    ) -> Result<Option<Record<'a>>, Problem> {
        let split = loop {
            match self.split(text, self.quoting) {
                Ok(0) => return Ok(None),
                Err(Unsplit::Short) if text.is_live() && !may_wait => return Ok(None),
                Err(Unsplit::Short) if text.rest().len() <= limits::ROW_BYTES => {
                    _ = text.extend()?
                }
                split => break split.ok(),
            }
        };
        let (place, mut fault) = (text.place(), None);
        let merges = split.is_some_and(|length| self.merges_rows(&text.rest()[..length]));
        let length = match split {
            Some(length) if !(merges && self.strays == Strays::Literal) => length,
            // After a broken quote only its line is spent, so the rows that follow are still read.
            _ => {
                text.line_length()?;
                match self.strays {
                    Strays::Literal => self.literal_lines += 1,
                    _ => fault = Some(RowFault::BrokenQuote),
                }
                self.split(text, Quoting::None).unwrap_or_default()
            }
        };
        let raw = match self.cells.has_quotes {
            true => without_line_break(text.take(length)),
            false => text.take_line(length),
        };
        if merges && self.strays == Strays::Doubted && self.has_numbers_in_line(raw) {
            self.doubtful.get_or_insert(place);
        }
        let Cells { spans, unescaped, .. } = &self.cells;
        let unescaped = if unescaped.is_empty() { Some("") } else { as_str(unescaped) };
        Ok(Some(match (as_str(raw), unescaped) {
            (Some(content), Some(unescaped)) => {
                Record { place, raw, fault, content, unescaped, spans }
            }
            _ => {
                let fault = Some(RowFault::NotUtf8);
                Record { place, raw, fault, content: "", unescaped: "", spans: &[] }
            }
        }))
    }

    fn split(&mut self, text: &Text, quoting: Quoting) -> Result<usize, Unsplit> {
        let (is_last, line_break) = (text.has_ended(), text.line_break());
        let separator = self.separator;
        self.cells.split(Window { bytes: text.rest(), is_last, separator, line_break, quoting })
    }

    /// Whether two stray quotes may have paired up around cells or lines that are whole rows.
    fn merges_rows(&self, raw: &[u8]) -> bool {
        let is_row = |line: &[u8]| memchr_iter(self.separator, line).count() + 1 == self.width;
        let is_odd = || {
            self.cells.spans.len() != self.width
                || memchr2(b'\n', b'\r', without_line_break(raw)).is_some()
        };
        self.cells.has_quotes
            && self.strays != Strays::Unlikely
            && self.width > 1
            && is_odd()
            && lines(raw).all(is_row)
    }

    /// Any post of two lines may have a comma in each. Rows also have their ids or labels in line.
    fn has_numbers_in_line(&self, raw: &[u8]) -> bool {
        let has_number = |line: &[u8], column| {
            let cell = line.split(|byte| *byte == self.separator).nth(column).unwrap_or_default();
            !cell.is_empty() && cell.iter().all(u8::is_ascii_digit)
        };
        let is_in_line = |column| lines(raw).all(|line| has_number(line, column));
        lines(raw).count() > 1 && [0, self.width - 1].into_iter().any(is_in_line)
    }
}

fn lines(raw: &[u8]) -> impl Iterator<Item = &[u8]> {
    raw.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty())
}
