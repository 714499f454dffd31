//! Any Arrow value as text.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, StringArray};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType};

const FORMAT: FormatOptions = FormatOptions::new().with_display_error(false);

/// One column. Nulls are empty.
pub enum ColumnText<'a> {
    Text(&'a StringArray),
    Other(ArrayFormatter<'a>, String),
}

impl<'a> ColumnText<'a> {
    /// The column must have been through [`in_utc`].
    pub fn new(column: &'a dyn Array) -> Result<Self, ArrowError> {
        Ok(match column.as_string_opt() {
            Some(strings) => Self::Text(strings),
            None => Self::Other(ArrayFormatter::try_new(column, &FORMAT)?, String::new()),
        })
    }

    pub fn of_each(columns: &'a [ArrayRef]) -> Result<Vec<Self>, ArrowError> {
        columns.iter().map(|column| Self::new(column)).collect()
    }

    pub fn get(&mut self, row: usize) -> Result<&str, ArrowError> {
        match self {
            Self::Text(strings) if strings.is_null(row) => Ok(""),
            Self::Text(strings) => Ok(strings.value(row)),
            Self::Other(formatter, text) => {
                text.clear();
                formatter.value(row).write(text)?;
                Ok(text)
            }
        }
    }
}

/// The columns with their times in UTC: the same instants, with no need of a table of zones.
pub fn in_utc(table: &RecordBatch) -> Result<Vec<ArrayRef>, ArrowError> {
    let convert = |column: &ArrayRef| arrow_cast::cast(column, &utc_type(column.data_type()));
    table.columns().iter().map(convert).collect()
}

fn utc_type(stored: &DataType) -> DataType {
    let field = |field: &arrow_schema::FieldRef| -> arrow_schema::FieldRef {
        field.as_ref().clone().with_data_type(utc_type(field.data_type())).into()
    };
    match stored {
        DataType::Timestamp(unit, Some(_)) => DataType::Timestamp(*unit, Some("+00:00".into())),
        DataType::List(item) => DataType::List(field(item)),
        DataType::LargeList(item) => DataType::LargeList(field(item)),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(field).collect()),
        other => other.clone(),
    }
}
