//! Cuts a JSON file into values that are small enough to hold: its lines, the elements of its list,
//! or whatever lies inside a value that is too large.

use memchr::{memchr_iter, memchr2};

use super::value::{Value, first_length, is_too_deep, mend_half_emoji, syntax_reason};
use crate::error::{Place, Problem};
use crate::limits;
use crate::text::{Text, as_str};

/// X's archive assigns its list to a variable, to be loaded as a script.
const ARCHIVE: &[u8] = b"window.YTD.";
/// An error this near the window's end may be only a value cut short: two escapes are this long.
const LONGEST_TOKEN: usize = 12;

pub struct Record<'a> {
    pub place: Place,
    /// The keys that lead to it.
    pub path: &'a [String],
    /// False for the value of a key.
    pub is_element: bool,
    pub json: &'a [u8],
}

/// A list or an object that has been entered.
struct Entered {
    is_object: bool,
    needs_comma: bool,
}

pub struct Records {
    text: Text,
    /// With one value a line, a malformed one ends where its line does.
    is_lines: bool,
    entered: Vec<Entered>,
    /// A key for each of those that is an object.
    path: Vec<String>,
}

impl Records {
    pub fn new(mut text: Text) -> Self {
        if text.rest().starts_with(ARCHIVE) {
            text.take(memchr::memchr(b'=', text.rest()).map_or(0, |equals| equals + 1));
        }
        Self { is_lines: is_one_a_line(text.rest()), text, entered: Vec::new(), path: Vec::new() }
    }

    pub fn describe(&self, export: Option<&str>) -> String {
        let format = self.text.describe(if self.is_lines { "JSON Lines" } else { "JSON" });
        export.map_or(format.clone(), |name| format!("{format} from {name}"))
    }

    pub fn would_wait(&self) -> bool {
        self.text.is_live() && !self.text.rest().trim_ascii_start().contains(&b'\n')
    }

    pub fn next(&mut self) -> Result<Option<Record<'_>>, Problem> {
        let length = if self.is_lines { self.next_line()? } else { self.next_value()? };
        Ok(length.map(|length| Record {
            place: self.text.place(),
            path: &self.path,
            is_element: self.entered.last().is_none_or(|inner| !inner.is_object),
            json: match self.is_lines {
                true => self.text.take_line(length).trim_ascii(),
                false => self.text.take(length),
            },
        }))
    }

    fn next_line(&mut self) -> Result<Option<usize>, Problem> {
        self.peek()?;
        match self.text.line_length() {
            Ok(Some(length)) => {
                mend_half_emoji(&mut self.text.rest_mut()[..length], true);
                Ok(Some(length))
            }
            // A whole export may be one line.
            Err(Problem::LongRow(_)) => {
                self.is_lines = false;
                self.next_value()
            }
            other => other,
        }
    }

    fn next_value(&mut self) -> Result<Option<usize>, Problem> {
        while let Some(first) = self.go_to_value()? {
            let is_in_list = self.entered.last().is_some_and(|inner| !inner.is_object);
            let is_long_list = first == b'[' && !is_in_list;
            if !is_long_list && let Some(length) = self.whole_length()? {
                return Ok(Some(length));
            }
            if self.entered.len() == limits::JSON_DEPTH {
                return Err(Problem::DeepJson(self.text.place()));
            }
            self.text.take(1);
            self.entered.push(Entered { is_object: first == b'{', needs_comma: false });
            self.path.extend((first == b'{').then(String::new));
        }
        Ok(None)
    }

    /// Passes over commas, keys and closing brackets, and gives the next value's first byte.
    fn go_to_value(&mut self) -> Result<Option<u8>, Problem> {
        loop {
            let next = self.peek()?;
            match (self.entered.last_mut(), next) {
                (None, Some(b';')) => {}
                (None, _) => return Ok(next),
                (Some(_), None) => return Err(self.bad("the file ends before its posts do", 0)),
                (Some(Entered { is_object: false, .. }), Some(b']')) => _ = self.entered.pop(),
                (Some(Entered { is_object: true, .. }), Some(b'}')) => {
                    self.entered.pop();
                    self.path.pop();
                }
                (Some(inner), Some(b',')) if inner.needs_comma => inner.needs_comma = false,
                (Some(inner), _) if inner.needs_comma => {
                    return Err(self.bad("a comma is missing", 0));
                }
                (Some(inner), _) => {
                    inner.needs_comma = true;
                    return if inner.is_object { self.pass_key() } else { Ok(next) };
                }
            }
            self.text.take(1);
        }
    }

    fn pass_key(&mut self) -> Result<Option<u8>, Problem> {
        let length = self.whole_length()?.unwrap_or(0);
        let key = as_str(self.text.take(length)).map(Value).filter(|key| key.is_string());
        let key = key.map(|key| key.text().into_owned());
        let (Some(key), Some(b':')) = (key, self.peek()?) else {
            return Err(self.bad("a key or its colon is missing", 0));
        };
        self.text.take(1);
        self.path.pop();
        self.path.push(key);
        self.peek()?.map(Some).ok_or_else(|| self.bad("the file ends before its posts do", 0))
    }

    /// Nothing for a list or an object that is too large to hold.
    fn whole_length(&mut self) -> Result<Option<usize>, Problem> {
        loop {
            let (parsed, held) = (first_length(self.text.rest()), self.text.rest().len());
            let may_go_on = match &parsed {
                Ok(length) => *length == held,
                Err(error) => error.index + LONGEST_TOKEN >= held,
            };
            if may_go_on && held > limits::ROW_BYTES && b"{[".contains(&self.text.rest()[0]) {
                return Ok(None);
            }
            if may_go_on && self.text.extend()? {
                continue;
            }
            match parsed {
                Ok(length) => return Ok(Some(length)),
                Err(error) if is_too_deep(&error) => {
                    return Err(Problem::DeepJson(self.text.place()));
                }
                Err(_) if mend_half_emoji(self.text.rest_mut(), may_go_on) => {}
                Err(error) => return Err(self.bad(&syntax_reason(&error), error.index.min(held))),
            }
        }
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>, Problem> {
        loop {
            let rest = self.text.rest();
            if rest.first().is_some_and(u8::is_ascii_whitespace) {
                self.text.take(rest.len() - rest.trim_ascii_start().len());
            }
            if !self.text.rest().is_empty() || !self.text.extend()? {
                return Ok(self.text.rest().first().copied());
            }
        }
    }

    fn bad(&self, reason: &str, offset: usize) -> Problem {
        let place = self.text.place().after(&self.text.rest()[..offset]);
        Problem::BadJson { place, reason: reason.into() }
    }
}

/// Whether a file whose name says nothing is JSON. A post may well begin with a bracket.
pub fn is_evident(head: &[u8]) -> bool {
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    let opens = matches!((marks.next(), marks.next()), (Some(b'{' | b'['), Some(b'"' | b'{')));
    let parses = || match first_in(head) {
        Ok(length) => head[length..].trim_ascii_start().first().is_none_or(|it| b"{[".contains(it)),
        Err(at) => at >= head.len() || memchr_iter(b'\n', &head[..at]).next().is_some(),
    };
    head.starts_with(ARCHIVE) || (opens && parses())
}

/// False for a list, and for an object that is spread over several lines.
pub fn is_one_a_line(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let first_line = memchr2(b'\n', b'\r', head).unwrap_or(head.len());
    let is_spread = || match first_in(head) {
        Ok(length) => length > first_line,
        Err(_) => head[first_line..].trim_ascii_start().starts_with(b"\""),
    };
    !head.starts_with(b"[") && !head.starts_with(ARCHIVE) && !is_spread()
}

/// The first value's length, or where it goes wrong.
fn first_in(head: &[u8]) -> Result<usize, usize> {
    let mut head = head.to_vec();
    mend_half_emoji(&mut head, true);
    first_length(&head).map_err(|error| error.index)
}
