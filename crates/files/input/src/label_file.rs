//! Labels in a file of their own, one a line, beside posts in any format.

use std::path::Path;

use arrow_array::StringArray;
use arrow_array::builder::StringBuilder;

use crate::error::{Place, Problem};
use crate::names;
use crate::rows::Position;
use crate::supply::Supply;
use crate::text::Text;

pub struct LabelFile {
    pub name: String,
    text: Text,
    has_header: bool,
    labels_read: u64,
    /// Blank lines after this label are only the file's end, unless posts match them.
    last_filled: u64,
}

impl LabelFile {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let supply = Supply::at(path);
        let name = supply.name();
        Self::read_from(&supply).map_err(|problem| problem.in_file(&name))
    }

    fn read_from(supply: &Supply) -> Result<Self, Problem> {
        let mut text = Text::open(supply.open(&Default::default())?.stream, None, false)?;
        let mut head = text.head();
        let first = String::from_utf8_lossy(head.next_line()?.map_or(b"", |(_, line)| line));
        // `agresivo` is a usual name for the column, but here it is the first label.
        let has_header = names::is_label(&first) && !crate::labels::is_usual(&first);
        if has_header {
            text.next_line()?;
        }
        Ok(Self { name: supply.name(), text, has_header, labels_read: 0, last_filled: 0 })
    }

    pub fn place_of(&self, position: Position) -> Place {
        Place::Line(position.number + u64::from(self.has_header))
    }

    /// The label of each of these rows, or nothing if the file ends first.
    pub fn labels_for(&mut self, positions: &[Position]) -> Result<Option<StringArray>, Problem> {
        let mut labels = StringBuilder::with_capacity(positions.len(), positions.len());
        for position in positions {
            while self.labels_read + 1 < position.number && self.next_label(|_| ())? {}
            if !self.next_label(|label| labels.append_value(label))? {
                return Ok(None);
            }
        }
        Ok(Some(labels.finish()))
    }

    /// Reads to the end, and compares the counts.
    pub fn require_count(&mut self, posts: u64) -> Result<(), Problem> {
        while self.next_label(|_| ())? {}
        if (self.last_filled..=self.labels_read).contains(&posts) {
            return Ok(());
        }
        let labels = if posts < self.last_filled { self.last_filled } else { self.labels_read };
        Err(Problem::LabelCount { posts, labels, label_file: self.name.clone() })
    }

    fn next_label(&mut self, take: impl FnOnce(&str)) -> Result<bool, Problem> {
        let line = self.text.next_line().map_err(|problem| problem.in_file(&self.name))?;
        let Some((_, line)) = line else { return Ok(false) };
        let line = String::from_utf8_lossy(line);
        let label = line.trim().trim_matches('"');
        self.labels_read += 1;
        if !label.is_empty() {
            self.last_filled = self.labels_read;
        }
        take(label);
        Ok(true)
    }
}
