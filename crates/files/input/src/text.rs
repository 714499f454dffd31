//! A window of UTF-8 that slides over a text file and knows its line number.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memchr2};

use crate::error::{Place, Problem};
use crate::limits;
use crate::supply::{CHUNK, Stream};

/// A live stream is read for as much of this as has come.
const LIVE_CHUNK: usize = 2 << 20;

pub struct Text {
    stream: Stream,
    /// Unknown while all is ASCII, which reads the same in the encodings that need detecting.
    encoding: Option<&'static Encoding>,
    window: Vec<u8>,
    start: usize,
    arrivals: Vec<u8>,
    ended: bool,
    is_live: bool,
    line: u64,
    line_break: u8,
}

impl Text {
    pub fn open(stream: Stream, encoding: Option<&str>, is_live: bool) -> Result<Self, Problem> {
        let mut text = Self { stream, ended: false, is_live, ..Self::empty() };
        if let Some(name) = encoding {
            let encoding = Encoding::for_label_no_replacement(name.as_bytes());
            text.decode_as(encoding.ok_or_else(|| Problem::UnknownEncoding(name.to_owned()))?, 0);
        }
        text.extend()?;
        while text.would_wait() && text.rest().len() < CHUNK && text.extend()? {}
        if is_binary(text.rest()) {
            return Err(Problem::NotText);
        }
        text.line_break = line_break(text.rest());
        Ok(text)
    }

    pub fn empty() -> Self {
        Self::over(Vec::new(), b'\n')
    }

    fn over(window: Vec<u8>, line_break: u8) -> Self {
        let stream = Box::new(io::empty());
        Self {
            stream,
            encoding: None,
            window,
            start: 0,
            arrivals: Vec::new(),
            ended: true,
            is_live: false,
            line: 1,
            line_break,
        }
    }

    /// The whole lines now in the window, as a text of their own on which to try a layout.
    pub fn head(&self) -> Self {
        let rest = self.rest();
        let last_break = memchr::memrchr(self.line_break, rest).filter(|_| !self.ended);
        Self::over(rest[..last_break.unwrap_or(rest.len())].to_vec(), self.line_break)
    }

    /// Outside a table no quotes protect a carriage return in the first post, so the commoner
    /// of the two characters is the one that ends lines.
    pub fn break_lines_at_commonest(&mut self) {
        let count = |byte| memchr_iter(byte, self.rest()).count();
        if count(b'\n') >= count(b'\r') {
            self.line_break = b'\n';
        }
    }

    /// `format`, followed by the encoding unless that is UTF-8.
    pub fn describe(&self, format: &str) -> String {
        match self.encoding {
            Some(encoding) if encoding != UTF_8 => format!("{format} in {}", encoding.name()),
            _ => format.to_owned(),
        }
    }

    pub fn is_decoded(&self) -> bool {
        self.encoding.is_some()
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn is_live(&self) -> bool {
        self.is_live && !self.ended
    }

    /// Whether the next line may be long in coming.
    pub fn would_wait(&self) -> bool {
        self.is_live() && memchr(self.line_break, self.rest()).is_none()
    }

    pub fn line_break(&self) -> u8 {
        self.line_break
    }

    pub fn place(&self) -> Place {
        Place::Line(self.line)
    }

    /// What has been read and not yet consumed.
    pub fn rest(&self) -> &[u8] {
        &self.window[self.start..]
    }

    pub fn rest_mut(&mut self) -> &mut [u8] {
        &mut self.window[self.start..]
    }

    /// Makes `rest` longer. False at the end of the file.
    pub fn extend(&mut self) -> Result<bool, Problem> {
        let kept = self.rest().len();
        if self.ended {
            return Ok(false);
        }
        if kept > limits::ROW_BYTES {
            return Err(Problem::LongRow(self.place()));
        }
        self.window.drain(..self.start);
        self.start = 0;
        // Doubling keeps the time linear for callers that scan a long row afresh.
        self.read(kept.min(limits::ROW_BYTES - kept).max(CHUNK))?;
        if self.encoding.is_none() && !self.window[kept..].is_ascii() {
            // The first accent may be the chunk's last byte, with the rest of it still to come.
            if !self.is_live || !self.window.last().is_some_and(u8::is_ascii) {
                self.read(CHUNK)?;
            }
            self.decode_as(detect(&self.window[kept..]), kept);
            self.read(CHUNK)?;
        }
        Ok(self.window.len() > kept)
    }

    /// The length of the next line with its line break, which `rest` then holds.
    pub fn line_length(&mut self) -> Result<Option<usize>, Problem> {
        loop {
            if let Some(end) = memchr(self.line_break, self.rest()) {
                return Ok(Some(end + 1));
            }
            if !self.extend()? {
                return Ok(Some(self.rest().len()).filter(|length| *length > 0));
            }
        }
    }

    /// Consumes a line whose length is known, and gives it without its line break.
    pub fn take_line(&mut self, length: usize) -> &[u8] {
        self.start += length;
        self.line += 1;
        without_line_break(&self.window[self.start - length..self.start])
    }

    pub fn next_line(&mut self) -> Result<Option<(Place, &[u8])>, Problem> {
        Ok(self.line_length()?.map(|length| (self.place(), self.take_line(length))))
    }

    /// Consumes any number of lines, or a part of one.
    pub fn take(&mut self, length: usize) -> &[u8] {
        let taken = &self.window[self.start..self.start + length];
        self.line += memchr_iter(self.line_break, taken).count() as u64;
        self.start += length;
        taken
    }

    /// All that is not yet consumed: UTF-8 if `is_decoded`, else the file's own bytes.
    pub fn into_stream(mut self) -> Stream {
        Box::new(Cursor::new(self.window.split_off(self.start)).chain(self.stream))
    }

    fn read(&mut self, wanted: usize) -> io::Result<()> {
        if self.is_live {
            return self.read_what_has_come();
        }
        self.window.reserve(wanted);
        let read = self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.window)?;
        self.ended = read < wanted;
        Ok(())
    }

    fn read_what_has_come(&mut self) -> io::Result<()> {
        self.arrivals.resize(LIVE_CHUNK, 0);
        let read = self.stream.read(&mut self.arrivals)?;
        self.window.extend_from_slice(&self.arrivals[..read]);
        self.ended = read == 0;
        Ok(())
    }

    /// Puts the window from `from` on back in front of the stream, and a decoder over both.
    fn decode_as(&mut self, encoding: &'static Encoding, from: usize) {
        let stream = std::mem::replace(&mut self.stream, Box::new(io::empty()));
        let raw = Cursor::new(self.window.split_off(from)).chain(stream);
        // UTF-8 passes through, so that a bad byte is named by its row rather than replaced.
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding).filter(|encoding| *encoding != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(raw);
        (self.stream, self.encoding) = (Box::new(decoder), Some(encoding));
    }
}

pub fn without_line_break(line: &[u8]) -> &[u8] {
    let kept = line.iter().rposition(|byte| !matches!(byte, b'\r' | b'\n'));
    &line[..kept.map_or(0, |last| last + 1)]
}

pub fn as_str(bytes: &[u8]) -> Option<&str> {
    simdutf8::basic::from_utf8(bytes).ok()
}

/// Posts may hold a stray control character, even many times. UTF-16 is full of zeros, and a binary
/// file of all sorts of them.
fn is_binary(head: &[u8]) -> bool {
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 0x0e..=0x1a | 0x1c..=0x1f);
    let controls = head.iter().filter(is_control);
    let sorts = || controls.clone().fold(0_u32, |sorts, byte| sorts | 1 << byte).count_ones();
    controls.clone().count() > 1 + head.len() / 100 && (head.contains(&0) || sorts() > 2)
}

/// The first line's ending stands for all, so that a stray carriage return splits no post.
fn line_break(head: &[u8]) -> u8 {
    let first = memchr2(b'\r', b'\n', head).unwrap_or(head.len());
    match head[first..].iter().find(|byte| **byte != b'\r') {
        Some(b'\n') => b'\n',
        _ if first == head.len() => b'\n',
        _ => b'\r',
    }
}

fn detect(sample: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(sample) {
        return encoding;
    }
    // One cut emoji would make the detector rule out UTF-8, and so garble every other row.
    let (mut whole, mut broken) = (0, 0);
    for chunk in sample.utf8_chunks() {
        whole += chunk.valid().bytes().filter(|byte| *byte >= 0xc0).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    if whole >= broken {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector.guess(Some(b"mx"), Utf8Detection::Deny)
}
