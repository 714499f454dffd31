use bronca_table::{Stored, Table, TableError};
use serde::{Deserialize, Serialize};

use crate::FoldLog;

/// All that training needs to go on from the end of a fold to the same bytes.
#[derive(Clone, Serialize, Deserialize)]
pub struct FinishedFolds {
    /// A hash of all that steers training.
    pub run: u64,
    /// Each row's margins. Zero for the rows of later folds.
    #[serde(skip)]
    pub held_out: Vec<f32>,
    pub log: FoldLog,
}

impl Stored for FinishedFolds {
    const KIND: &'static str = "encoder-checkpoint";

    fn to_table(&self) -> Table {
        Table::new().with_header(self).with_column("held_out", self.held_out.iter().copied())
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        Ok(Self { held_out: table.column("held_out")?, ..table.header()? })
    }
}
