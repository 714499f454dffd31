//! One post a line, bare or with fastText's `__label__` marks.

use crate::error::{Problem, RowFault};
use crate::rows::{RawRows, RowSource, RowsBuilder};
use crate::text::{Text, as_str};

const MARK: &str = "__label__";

pub struct Lines {
    text: Text,
    rows: RowsBuilder,
    marked: bool,
}

impl Lines {
    pub fn plain(text: Text) -> Self {
        Self::new(text, &["text"], false)
    }

    pub fn fasttext(text: Text) -> Self {
        Self::new(text, &["text", "label"], true)
    }

    fn new(mut text: Text, columns: &[&str], marked: bool) -> Self {
        text.break_lines_at_commonest();
        Self { text, rows: RowsBuilder::new(columns), marked }
    }
}

impl RowSource for Lines {
    fn describe(&self) -> String {
        self.text.describe(if self.marked { "fastText lines" } else { "one post a line" })
    }

    fn next_rows(&mut self) -> Result<RawRows, Problem> {
        while self.rows.wants_more(self.text.would_wait()) {
            let Some((place, bytes)) = self.text.next_line()? else { break };
            let Some(line) = as_str(bytes) else {
                self.rows.reject(place, RowFault::NotUtf8, bytes);
                continue;
            };
            match self.marked.then(|| split_label(line)).flatten() {
                Some((post, _)) if split_label(post).is_some() => {
                    self.rows.reject(place, RowFault::SeveralLabels, bytes);
                }
                Some((post, label)) => self.rows.push(place, [Some(post), Some(label)]),
                None => self.rows.push(place, [Some(line)]),
            }
        }
        self.rows.finish()
    }

    fn text_column(&self) -> Option<&str> {
        Some("text")
    }
}

/// Whether most of the first lines carry a mark.
pub fn is_fasttext(head: &[u8]) -> bool {
    let lines = head.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty());
    let marked: Vec<bool> =
        lines.take(20).map(|line| as_str(line).and_then(split_label).is_some()).collect();
    !marked.is_empty() && 2 * marked.iter().filter(|marked| **marked).count() >= marked.len()
}

/// The post and its label, which is the line's first word or its last.
fn split_label(line: &str) -> Option<(&str, &str)> {
    if let Some(rest) = line.trim_start().strip_prefix(MARK) {
        let (label, post) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        return Some((post, label));
    }
    let (post, last) = line.trim_end().rsplit_once(char::is_whitespace)?;
    Some((post, last.strip_prefix(MARK)?))
}
