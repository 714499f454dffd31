//! A WhatsApp chat, with one row a message. A message goes on until a line begins with a time.

mod line;

use super::passes::Passes;
use crate::error::{Place, Problem, RowFault};
use crate::limits;
use crate::notes::Note;
use crate::options::ReadOptions;
use crate::rows::{RawRows, RowSource, RowsBuilder};
use crate::supply::Supply;
use crate::text::{Text, as_str};
use crate::times::{DateOrder, OrderEvidence};
use line::{Opening, typed_part};

pub struct Chat {
    text: Text,
    rows: RowsBuilder,
    order: DateOrder,
    doubt: Option<Note>,
    /// A line in the other system's style was pasted into a message.
    is_ios: Option<bool>,
    open: Option<Message>,
    notices: usize,
}

struct Message {
    place: Place,
    author: Option<String>,
    time: Option<String>,
    /// Nothing for a system notice.
    text: Option<String>,
}

impl Chat {
    pub fn open(supply: &Supply, text: Text, options: &ReadOptions) -> Result<Self, Problem> {
        let mut passes = Passes::new(supply, text, true, options)?;
        let (mut preview, mut evidence, mut is_ios) =
            (passes.preview()?, OrderEvidence::default(), None);
        while let Some((_, line)) = preview.next_line()? {
            if let Some(opening) = as_str(line).and_then(|line| opening_in(line, &mut is_ios)) {
                evidence.add(opening.stamp, opening.time);
            }
        }
        let (order, doubt) = evidence.settle(options.date_order);
        let rows = RowsBuilder::new(&["text", "author", "time"]);
        Ok(Self { text: passes.last()?, rows, order, doubt, is_ios, open: None, notices: 0 })
    }

    /// False at the end of the file.
    fn read_line(&mut self) -> Result<bool, Problem> {
        let Some((place, bytes)) = self.text.next_line()? else { return Ok(false) };
        let line = String::from_utf8_lossy(bytes).into_owned();
        if as_str(bytes).is_none() {
            self.close_message();
            self.rows.reject(place, RowFault::NotUtf8, line.as_bytes());
        } else if let Some(Opening { stamp, time, signed, .. }) =
            opening_in(&line, &mut self.is_ios)
        {
            self.close_message();
            let time = time.show(self.order).or_else(|| Some(stamp.to_owned()));
            let (author, text) = signed.map(|(name, text)| (name.into(), text.into())).unzip();
            self.open = Some(Message { place, author, time, text });
        } else if let Some(Message { place, text, .. }) = &mut self.open {
            let Some(text) = text else { return Ok(true) };
            text.extend(["\n", &line]);
            if text.len() > limits::POST_BYTES {
                return Err(Problem::LongPost(*place));
            }
        } else if !line.trim().is_empty() {
            self.open = Some(Message { place, author: None, time: None, text: Some(line) });
        }
        Ok(true)
    }

    fn close_message(&mut self) {
        let Some(Message { place, author, time, text }) = self.open.take() else { return };
        match text.map(|text| typed_part(&text)).filter(|text| !text.is_empty()) {
            Some(text) => self.rows.push(place, [Some(text), author, time]),
            None => self.notices += 1,
        }
    }
}

impl RowSource for Chat {
    fn describe(&self) -> String {
        self.text.describe("a WhatsApp chat")
    }

    fn next_rows(&mut self) -> Result<RawRows, Problem> {
        let mut goes_on = true;
        while goes_on && self.rows.wants_more(self.text.would_wait()) {
            goes_on = self.read_line()?;
            if !goes_on || self.text.would_wait() {
                self.close_message();
            }
        }
        self.rows.finish()
    }

    fn text_column(&self) -> Option<&str> {
        Some("text")
    }

    fn is_export(&self) -> bool {
        true
    }

    fn notes(&self) -> Vec<Note> {
        Note::counting(Note::Notices, self.notices).into_iter().chain(self.doubt.clone()).collect()
    }
}

fn opening_in<'a>(line: &'a str, is_ios: &mut Option<bool>) -> Option<Opening<'a>> {
    Opening::of(line).filter(|opening| *is_ios.get_or_insert(opening.is_ios) == opening.is_ios)
}

/// A file of posts may quote a chat, and a log has times but no authors.
pub fn is_evident(mut head: Text) -> Result<bool, Problem> {
    let (mut lines, mut dated, mut signed, mut starts_dated) = (0, 0, 0, false);
    while let Some((_, line)) = head.next_line()? {
        let Some(line) = as_str(line).filter(|line| !line.trim().is_empty()) else { continue };
        let opening = Opening::of(line);
        starts_dated |= lines == 0 && opening.is_some();
        if lines == 0 && opening.is_some() && line::tells_of_encryption(line) {
            return Ok(true);
        }
        lines += 1;
        dated += usize::from(opening.is_some());
        signed += usize::from(opening.is_some_and(|opening| opening.signed.is_some()));
    }
    let lines_a_message = if starts_dated { 20 } else { 2 };
    Ok(signed > 0
        && 5 * signed >= dated
        && lines_a_message * dated >= lines + usize::from(!starts_dated))
}
