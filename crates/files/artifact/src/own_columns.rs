//! The columns that a user adds for a model to learn from, and that stages carry along.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, new_empty_array};
use arrow_schema::DataType;
use bronca_table::{Cell, Table, TableError};

use crate::Cells;

pub const TOKENS: &str = "tokens";
/// A column whose name starts so is a further feature.
pub const FEATURE_PREFIX: &str = "feature_";

/// Copies them from batch after batch. The first batch settles their names and types.
#[derive(Default)]
pub struct OwnColumns(Option<BTreeMap<String, DataType>>);

impl OwnColumns {
    pub fn keeps(name: &str) -> bool {
        name == TOKENS || name.starts_with(FEATURE_PREFIX)
    }

    /// Adds to `table` those of `source`, which has the same rows.
    pub fn add_to(&mut self, mut table: Table, source: &RecordBatch) -> Result<Table, TableError> {
        let settled = self.0.get_or_insert_with(|| {
            let own = Cells::all(source).filter(|&cells| Self::keeps(cells.name));
            let own = own.filter(|&cells| cells.name != TOKENS || !counts_tokens(cells));
            own.map(|cells| (cells.name.to_owned(), type_for(cells))).collect()
        });
        for (name, settled) in settled {
            let cells = Cells::find(source, name).ok_or_else(|| {
                TableError::Invalid(format!("the column `{name}` is in some files and not in all"))
            })?;
            let array: ArrayRef = match settled {
                DataType::Utf8 => Arc::new(cells.optional_texts()?),
                DataType::Float64 => Cell::to_array(cells.optional_numbers()?.into_iter()),
                _ => Cell::to_array(cells.words()?.into_iter()),
            };
            table = table.with_array(name, array);
        }
        Ok(table)
    }

    /// The same for a table with no rows.
    pub fn add_to_empty(&self, table: Table) -> Table {
        let settled = self.0.iter().flatten();
        settled.fold(table, |table, (name, kind)| table.with_array(name, new_empty_array(kind)))
    }
}

fn type_for(cells: Cells) -> DataType {
    match cells.array.data_type() {
        _ if cells.name == TOKENS => DataType::new_list(DataType::Utf8, true),
        kind if kind.is_numeric() || *kind == DataType::Boolean => DataType::Float64,
        _ => DataType::Utf8,
    }
}

/// Corpora also give this name to a post's length.
fn counts_tokens(cells: Cells) -> bool {
    !cells.array.data_type().is_list() && cells.optional_numbers().is_ok()
}
