//! The .vec format: an optional line `WORDS DIMENSIONS`, then a word and its values on each line.

use std::io::{BufRead, Read};
use std::ops::Range;

use rayon::prelude::*;

use super::{LineProblem, ReadError, declared};
use crate::limits::{MAX_DIMENSIONS, MAX_LINE_BYTES, MAX_ROWS, is_usable};
use crate::{Layout, WordVectors};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// A batch ends at this much text, or at lines that should hold this much in values.
const BATCH_BYTES: usize = 4 << 20;
/// How much of a bad value an error quotes.
const QUOTED_BYTES: usize = 40;

pub(super) fn read(source: &mut dyn BufRead) -> Result<WordVectors, ReadError> {
    let mut batch = Batch { source, lines_read: 0, text: Vec::new(), lines: Vec::new() };
    if !batch.push_line()? {
        return Err(ReadError::Empty);
    }
    let (declared_words, dimensions) = read_shape(&mut batch)?;

    let mut words = Vec::new();
    let mut values = Vec::new();
    while batch.fill(BATCH_BYTES / size_of::<f32>() / dimensions)? {
        let start = values.len();
        values.resize(start + batch.lines.len() * dimensions, 0.0);
        let rows = values[start..].par_chunks_mut(dimensions).zip(&batch.lines);
        let parsed: Vec<_> = rows.map(|(row, line)| parse(line.within(&batch.text), row)).collect();
        for (word, line) in parsed.into_iter().zip(&batch.lines) {
            words.push(word.map_err(|problem| line.error(problem))?);
        }
        batch.clear();
    }

    match declared_words {
        Some(declared) if declared != words.len() => {
            Err(ReadError::WordCount { declared, found: words.len() })
        }
        _ if words.is_empty() => Err(ReadError::Empty),
        _ => Ok(WordVectors::new(Layout { dimensions, subwords: None }, words, values)),
    }
}

/// The number of words, if declared, and of dimensions. Takes a header out of the batch.
fn read_shape(batch: &mut Batch) -> Result<(Option<usize>, usize), ReadError> {
    let line = &batch.lines[0];
    let text = str::from_utf8(line.within(&batch.text));
    let text = text.map_err(|_| line.error(LineProblem::NotText))?;
    let fields: Vec<&str> = text.split_ascii_whitespace().collect();
    if let [words, dimensions] = fields[..]
        && let (Ok(words), Ok(dimensions)) = (words.parse(), dimensions.parse())
    {
        batch.clear();
        let words = declared("number of words", words, 0, MAX_ROWS)?;
        return Ok((Some(words), declared("dimensions", dimensions, 1, MAX_DIMENSIONS)?));
    }
    match fields.len() - 1 {
        dimensions @ 1..=MAX_DIMENSIONS => Ok((None, dimensions)),
        other => Err(line.error(LineProblem::Dimensions(other))),
    }
}

/// Fills `row` and returns the word. Only ASCII white space separates, so a word may hold U+00A0.
fn parse(line: &[u8], row: &mut [f32]) -> Result<Box<str>, LineProblem> {
    if !line.ends_with(b"\n") {
        return Err(LineProblem::Unfinished);
    }
    let line = line.trim_ascii();
    let (word, mut rest) = line.split_at(first_field(line).len());
    let word = str::from_utf8(word).map_err(|_| LineProblem::NotText)?;
    let mut found = 0;
    while !rest.is_empty() {
        let (value, after) = parse_value(rest.trim_ascii_start())?;
        if let Some(slot) = row.get_mut(found) {
            *slot = value;
        }
        found += 1;
        rest = after;
    }
    if found != row.len() {
        return Err(LineProblem::ValueCount { expected: row.len(), found });
    }
    Ok(word.into())
}

/// The number that starts `text`, and what follows it.
fn parse_value(text: &[u8]) -> Result<(f32, &[u8]), LineProblem> {
    if let Ok((value, length)) = fast_float2::parse_partial(text)
        && is_usable(value)
        && text.get(length).is_none_or(u8::is_ascii_whitespace)
    {
        return Ok((value, &text[length..]));
    }
    let quoted = first_field(&text[..text.len().min(QUOTED_BYTES)]);
    Err(LineProblem::BadValue(String::from_utf8_lossy(quoted).into_owned()))
}

fn first_field(text: &[u8]) -> &[u8] {
    text.split(u8::is_ascii_whitespace).next().unwrap_or_default()
}

/// The lines that have been read and not yet parsed. None is blank.
struct Batch<'a> {
    source: &'a mut dyn BufRead,
    lines_read: usize,
    text: Vec<u8>,
    lines: Vec<Line>,
}

impl Batch<'_> {
    /// Returns whether there is anything to parse.
    fn fill(&mut self, max_lines: usize) -> Result<bool, ReadError> {
        while self.lines.len() < max_lines && self.text.len() < BATCH_BYTES && self.push_line()? {}
        Ok(!self.lines.is_empty())
    }

    /// Returns false at the end of the file.
    fn push_line(&mut self) -> Result<bool, ReadError> {
        let start = self.text.len();
        loop {
            let mut bounded = self.source.take(MAX_LINE_BYTES as u64 + 1);
            let length = bounded.read_until(b'\n', &mut self.text)?;
            if length == 0 {
                return Ok(false);
            }
            self.lines_read += 1;
            let mut line = Line { number: self.lines_read, span: start..start + length };
            if length > MAX_LINE_BYTES {
                return Err(line.error(LineProblem::TooLong));
            }
            if line.number == 1 && self.text.starts_with(BYTE_ORDER_MARK) {
                line.span.start = BYTE_ORDER_MARK.len();
            }
            if !line.within(&self.text).trim_ascii().is_empty() {
                self.lines.push(line);
                return Ok(true);
            }
            self.text.truncate(start);
        }
    }

    fn clear(&mut self) {
        self.text.clear();
        self.lines.clear();
    }
}

struct Line {
    number: usize,
    span: Range<usize>,
}

impl Line {
    fn within<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.span.clone()]
    }

    fn error(&self, problem: LineProblem) -> ReadError {
        ReadError::Line { line: self.number, problem }
    }
}
