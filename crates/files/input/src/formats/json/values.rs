//! Cuts a JSON file into its lines, or into the elements of its array, without holding it whole.

use serde::de::IgnoredAny;

use super::object::syntax_reason;
use crate::error::{Place, Problem};
use crate::text::Text;

/// Twitter's archive assigns its array to a variable, to be loaded as a script.
const ARCHIVE: &[u8] = b"window.YTD.";

#[derive(Clone, Copy, PartialEq)]
enum Nesting {
    /// One value a line, so a malformed one ends where its line does.
    Lines,
    Outside,
    ArrayOpened,
    AfterElement,
    AfterComma,
}

pub struct Values {
    text: Text,
    state: Nesting,
}

impl Values {
    pub fn new(mut text: Text) -> Self {
        if text.rest().starts_with(ARCHIVE) {
            let name = memchr::memchr(b'=', text.rest()).map_or(0, |equals| equals + 1);
            text.take(name);
        }
        let state = if is_one_a_line(text.rest()) { Nesting::Lines } else { Nesting::Outside };
        Self { text, state }
    }

    pub fn describe(&self) -> String {
        self.text.describe(if self.state == Nesting::Lines { "JSON Lines" } else { "JSON" })
    }

    pub fn next(&mut self) -> Result<Option<(Place, &[u8])>, Problem> {
        if self.state == Nesting::Lines {
            return self.next_line();
        }
        loop {
            self.state = match (self.state, self.peek()?) {
                (Nesting::Outside, None) => return Ok(None),
                (_, None) => return Err(self.bad("the file ends before its array does", 0)),
                (Nesting::Outside, Some(b'[')) => Nesting::ArrayOpened,
                (Nesting::Outside, Some(b';')) => Nesting::Outside,
                (Nesting::Outside, _) => return self.next_value(),
                (_, Some(b']')) => Nesting::Outside,
                (Nesting::AfterElement, Some(b',')) => Nesting::AfterComma,
                (Nesting::AfterElement, _) => return Err(self.bad("a comma is missing", 0)),
                _ => {
                    self.state = Nesting::AfterElement;
                    return self.next_value();
                }
            };
            self.text.take(1);
        }
    }

    fn next_line(&mut self) -> Result<Option<(Place, &[u8])>, Problem> {
        while let Some(length) = self.text.line_length()? {
            if !self.text.rest()[..length].trim_ascii().is_empty() {
                return Ok(Some((self.text.place(), self.text.take_line(length).trim_ascii())));
            }
            self.text.take_line(length);
        }
        Ok(None)
    }

    fn next_value(&mut self) -> Result<Option<(Place, &[u8])>, Problem> {
        loop {
            let (parsed, length) = first_value(self.text.rest());
            // A number that touches the window's end may go on beyond it.
            let may_go_on = match &parsed {
                Ok(()) => length == self.text.rest().len(),
                Err(error) => error.is_eof() || self.text.rest().last().is_some_and(is_in_number),
            };
            if may_go_on && self.text.extend()? {
                continue;
            }
            return match parsed {
                Ok(()) => Ok(Some((self.text.place(), self.text.take(length)))),
                Err(error) => Err(self.bad(&syntax_reason(&error), error.line().max(1) - 1)),
            };
        }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>, Problem> {
        loop {
            let rest = self.text.rest();
            self.text.take(rest.len() - rest.trim_ascii_start().len());
            if !self.text.rest().is_empty() || !self.text.extend()? {
                return Ok(self.text.rest().first().copied());
            }
        }
    }

    fn bad(&self, reason: &str, lines_further: usize) -> Problem {
        let (Place::Line(line) | Place::Row(line)) = self.text.place();
        Problem::BadJson { place: Place::Line(line + lines_further as u64), reason: reason.into() }
    }
}

/// Whether a file whose name says nothing is JSON. A post may well begin with a bracket.
pub fn is_evident(head: &[u8]) -> bool {
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    let opens = matches!((marks.next(), marks.next()), (Some(b'{' | b'['), Some(b'"' | b'{')));
    let parses = || match first_value(head) {
        (Ok(()), length) => {
            let after = head[length..].trim_ascii_start();
            after.is_empty() || after.starts_with(b"{") || after.starts_with(b"[")
        }
        (Err(error), _) => error.is_eof() || error.line() > 1,
    };
    head.starts_with(ARCHIVE) || (opens && parses())
}

fn first_value(bytes: &[u8]) -> (Result<(), serde_json::Error>, usize) {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
    let parsed = values.next().transpose().map(|_| ());
    (parsed, values.byte_offset())
}

/// False for an array, and for an object that is spread over several lines.
fn is_one_a_line(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let first_line = memchr::memchr2(b'\n', b'\r', head).unwrap_or(head.len());
    let is_spread = || match first_value(head) {
        (Ok(()), length) => length > first_line,
        (Err(_), _) => head[first_line..].trim_ascii_start().starts_with(b"\""),
    };
    !head.starts_with(b"[") && !is_spread()
}

fn is_in_number(byte: &u8) -> bool {
    b"-+.eE".contains(byte)
}
