//! Splits text into records.
//!
//! The `csv` parser never fails: it reads past a broken quote and merges rows. So it is driven
//! here one record at a time, and a record counts only if its cells spell the bytes it came from.

use std::ops::Range;

use csv_core::ReadRecordResult;
use memchr::{memchr, memchr_iter};

use crate::error::{Place, Problem, RowFault};
use crate::limits;
use crate::notes::Note;
use crate::text::{Text, as_str, without_line_break};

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

pub struct Record<'a> {
    pub place: Place,
    pub raw: &'a [u8],
    pub fault: Option<RowFault>,
    content: &'a str,
    spans: &'a [Range<usize>],
}

impl<'a> Record<'a> {
    /// There are none if the record is not UTF-8.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'a> {
        let content = self.content;
        self.spans.iter().map(move |span| &content[span.clone()])
    }
}

pub struct Records {
    separator: u8,
    quoting: Quoting,
    /// The table's, or 0 while that is unknown.
    width: usize,
    /// Whether a line whose quotes make no sense is taken as it stands.
    lenient: bool,
    literal_lines: usize,
    /// The first sound record that may yet be several rows between two stray quotes.
    doubtful: Option<Place>,
    parser: csv_core::Reader,
    unquoted: Vec<u8>,
    ends: Vec<usize>,
    spans: Vec<Range<usize>>,
}

impl Records {
    pub fn new(separator: u8, quoting: Quoting) -> Self {
        let escape = (quoting == Quoting::Backslash).then_some(b'\\');
        Self {
            separator,
            quoting,
            width: 0,
            lenient: false,
            literal_lines: 0,
            doubtful: None,
            parser: csv_core::ReaderBuilder::new().delimiter(separator).escape(escape).build(),
            unquoted: vec![0; 1024],
            ends: vec![0; limits::COLUMNS + 1],
            spans: Vec::new(),
        }
    }

    pub fn with_width(self, width: usize, lenient: bool) -> Self {
        Self { width, lenient, ..self }
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let literal = Note::counting(Note::StrayQuotes, self.literal_lines);
        literal.into_iter().chain(self.doubtful.map(Note::DoubtfulQuotes))
    }

    pub fn next<'a>(&'a mut self, text: &'a mut Text) -> Result<Option<Record<'a>>, Problem> {
        let Some(line_length) = text.line_length()? else { return Ok(None) };
        let place = text.place();
        let mut fault = None;
        if self.quoting != Quoting::None && memchr(b'"', &text.rest()[..line_length]).is_some() {
            let length = self.parse_quoted(text)?;
            let merges = length.is_some_and(|length| self.merges_rows(&text.rest()[..length]));
            match length {
                Some(length) if !(merges && self.lenient) => {
                    self.doubtful = self.doubtful.or(merges.then_some(place));
                    let raw = without_line_break(text.take(length));
                    let end = self.spans.last().map_or(0, |span| span.end);
                    // Checking the raw bytes too shows that no character straddles two cells.
                    let content = as_str(raw).and(as_str(&self.unquoted[..end]));
                    return Ok(Some(self.record(place, raw, content, None)));
                }
                _ if self.lenient => self.literal_lines += 1,
                _ => fault = Some(RowFault::BrokenQuote),
            }
        }
        // After a broken quote only its line is spent, so the rows that follow are still read.
        let line = text.take_line(line_length);
        self.spans.clear();
        let mut start = 0;
        for end in memchr_iter(self.separator, line).take(limits::COLUMNS) {
            self.spans.push(start..end);
            start = end + 1;
        }
        self.spans.push(start..line.len());
        Ok(Some(self.record(place, line, as_str(line), fault)))
    }

    fn record<'a>(
        &'a self,
        place: Place,
        raw: &'a [u8],
        content: Option<&'a str>,
        fault: Option<RowFault>,
    ) -> Record<'a> {
        match content {
            Some(content) => Record { place, raw, fault, content, spans: &self.spans },
            None => Record { place, raw, fault: Some(RowFault::NotUtf8), content: "", spans: &[] },
        }
    }

    /// Fills `unquoted` and `spans`, and gives the record's length if its quotes are sound.
    fn parse_quoted(&mut self, text: &mut Text) -> Result<Option<usize>, Problem> {
        let (mut read, mut written, mut cells) = (0, 0, 0);
        self.parser.reset();
        loop {
            if read == text.rest().len() {
                if read > limits::ROW_BYTES {
                    return Ok(None);
                }
                // At the end of the file the input stays empty, which tells the parser so.
                text.extend()?;
            }
            let (input, output) = (&text.rest()[read..], &mut self.unquoted[written..]);
            let (result, more_read, more_written, more_cells) =
                self.parser.read_record(input, output, &mut self.ends[cells..]);
            (read, written, cells) = (read + more_read, written + more_written, cells + more_cells);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.unquoted.resize(2 * self.unquoted.len(), 0),
                ReadRecordResult::OutputEndsFull | ReadRecordResult::End => return Ok(None),
                ReadRecordResult::Record => break,
            }
        }
        self.spans.clear();
        let mut start = 0;
        for end in &self.ends[..cells] {
            self.spans.push(start..*end);
            start = *end;
        }
        let Some(length) = self.spelt_length(&text.rest()[..read]) else { return Ok(None) };
        text.length_with_line_break(length)
    }

    /// How much of `raw` the cells account for, if they spell it exactly.
    fn spelt_length(&self, raw: &[u8]) -> Option<usize> {
        let mut rest = raw;
        for (index, span) in self.spans.iter().enumerate() {
            if index > 0 {
                rest = rest.strip_prefix(&[self.separator])?;
            }
            let cell = &self.unquoted[span.clone()];
            rest = match rest.strip_prefix(b"\"") {
                Some(quoted) => self.strip_escaped(quoted, cell)?.strip_prefix(b"\"")?,
                None => rest.strip_prefix(cell)?,
            };
        }
        Some(raw.len() - rest.len())
    }

    fn strip_escaped<'a>(&self, mut raw: &'a [u8], cell: &[u8]) -> Option<&'a [u8]> {
        let escape = if self.quoting == Quoting::Backslash { b'\\' } else { b'"' };
        let mut start = 0;
        for escaped in memchr::memchr2_iter(b'"', escape, cell) {
            raw = raw.strip_prefix(&cell[start..escaped])?.strip_prefix(&[escape])?;
            start = escaped;
        }
        raw.strip_prefix(&cell[start..])
    }

    /// Whether two stray quotes happened to pair up around cells or lines that are whole rows.
    fn merges_rows(&self, raw: &[u8]) -> bool {
        let width = self.width;
        let raw = without_line_break(raw);
        let mut lines = raw.split(|byte| matches!(byte, b'\n' | b'\r'));
        let is_row = |line: &[u8]| memchr_iter(self.separator, line).count() + 1 == width;
        width > 1
            && (self.spans.len() != width || memchr::memchr2(b'\n', b'\r', raw).is_some())
            && lines.all(|line| line.is_empty() || is_row(line))
    }
}
