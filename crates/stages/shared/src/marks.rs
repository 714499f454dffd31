//! What a table's own split column says of its rows.

use std::collections::HashMap;

use anyhow::{Result, bail};
use bronca_artifact::Split;
use bronca_input::{PostColumn, PostReader, Posts, SPLIT_COLUMNS, SplitMark, is_missing};

use crate::note;

pub const SPLIT_FLAG: &str = "--split-column";

#[derive(clap::Args)]
pub struct SplitFlags {
    /// The column that marks rows as train, dev, test or excluded [default: split]
    #[arg(long, value_name = "COLUMN")]
    pub split_column: Option<String>,

    /// Which rows to train on, where a column marks them
    #[arg(long, value_name = "ROWS", value_enum, default_value = "train")]
    train_on: TrainOn,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
enum TrainOn {
    /// Those marked train, or not marked
    Train,
    /// Also those marked dev or validation
    Dev,
    /// All, test rows too: the column is not read
    All,
}

impl SplitFlags {
    pub fn column(&self, reader: &PostReader) -> Result<Option<PostColumn>> {
        let column = match &self.split_column {
            Some(typed) => reader.column(typed, SPLIT_FLAG)?,
            // A column of lists that happens to have this name marks nothing.
            None => reader.column(SPLIT_COLUMNS, SPLIT_FLAG).unwrap_or_default(),
        };
        Ok(column)
    }

    pub fn are_ignored(&self) -> bool {
        self.train_on == TrainOn::All
    }

    /// Rows for development were kept apart for a reason, so they are tested if no others are.
    pub fn splits(&self, marks: &[SplitMark], has_other_tests: bool) -> Vec<Split> {
        let dev = match self.train_on {
            TrainOn::Train if has_other_tests => Split::Excluded,
            TrainOn::Train => Split::Test,
            TrainOn::Dev | TrainOn::All => Split::Train,
        };
        let count = marks.iter().filter(|mark| **mark == SplitMark::Dev).count();
        if count > 0 && dev != Split::Train {
            let fate = if dev == Split::Test { "are the test rows" } else { "are left out" };
            note(format!("{count} rows marked dev {fate}: --train-on dev trains on them"));
        }
        let split = |mark: &SplitMark| match mark {
            SplitMark::Train => Split::Train,
            SplitMark::Dev => dev,
            SplitMark::Test => Split::Test,
            SplitMark::Excluded => Split::Excluded,
        };
        marks.iter().map(split).collect()
    }
}

/// The marks of one file.
#[derive(Default)]
pub struct Marks {
    rows: Vec<SplitMark>,
    known: HashMap<String, SplitMark>,
    /// The first value that is no mark, and its row's id.
    stranger: Option<(String, String)>,
}

impl Marks {
    pub fn add(&mut self, posts: &Posts, column: PostColumn) -> Result<()> {
        for (row, cell) in posts.cells(column)?.iter().flatten().enumerate() {
            let mut mark = self.known.get(cell).copied();
            if mark.is_none() && !is_missing(cell) {
                mark = SplitMark::of(cell);
                self.known.extend(mark.map(|mark| (cell.to_owned(), mark)));
                if mark.is_none() && self.stranger.is_none() {
                    self.stranger =
                        Some((cell.chars().take(50).collect(), posts.ids.value(row).into()));
                }
            }
            self.rows.push(mark.unwrap_or(SplitMark::Train));
        }
        Ok(())
    }

    /// A column with no mark at all means something else, unless the user chose it.
    pub fn finish(self, file: &str, flags: &SplitFlags) -> Result<Vec<SplitMark>> {
        match self.stranger {
            None => {}
            Some((value, _)) if self.known.is_empty() && flags.split_column.is_none() => {
                note(format!(
                    "{file}: its split column holds values such as {value:?}, not train or test, and is not used"
                ))
            }
            Some((value, id)) => bail!(
                "{file}: the post with id {id} has the split {value:?}, which is not train, dev, test \
                 or excluded. Mend it, or pass --train-on all to ignore that column"
            ),
        }
        Ok(self.rows)
    }
}
