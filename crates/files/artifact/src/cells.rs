//! The columns of a user's table in the types that stages use, whatever types they were saved in.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, RecordBatch, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;
use bronca_table::{Cell, TableError};

/// One column. Its complaints name it, and count rows from 1.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub name: &'a str,
    pub array: &'a ArrayRef,
}

impl<'a> Cells<'a> {
    pub fn all(rows: &'a RecordBatch) -> impl Iterator<Item = Self> {
        let columns = rows.schema_ref().fields().iter().zip(rows.columns());
        columns.map(|(field, array)| Self { name: field.name(), array })
    }

    pub fn find(rows: &'a RecordBatch, name: &str) -> Option<Self> {
        Self::all(rows).find(|cells| cells.name == name)
    }

    pub fn of(rows: &'a RecordBatch, name: &str) -> Result<Self, TableError> {
        Self::find(rows, name).ok_or_else(|| {
            let found = Vec::from_iter(Self::all(rows).map(|cells| cells.name)).join(", ");
            TableError::Invalid(format!("it has no column `{name}` (it has: {found})"))
        })
    }

    pub fn is_text(self) -> bool {
        self.array.data_type().is_string()
    }

    pub fn fault(self, row: usize, what: impl std::fmt::Display) -> TableError {
        TableError::Invalid(format!("in row {}, `{}` {what}", row + 1, self.name))
    }

    /// Numbers and dates as they are written.
    pub fn optional_texts(self) -> Result<StringArray, TableError> {
        match self.array.data_type().is_nested() {
            true => Err(self.mistyped("text or numbers")),
            false => Ok(self.cast(&DataType::Utf8, "text")?.as_string().clone()),
        }
    }

    pub fn texts(self) -> Result<StringArray, TableError> {
        let texts = self.optional_texts()?;
        self.require_full(&texts).map(|()| texts)
    }

    /// pandas writes an empty cell as NaN.
    pub fn optional_numbers(self) -> Result<Vec<Option<f64>>, TableError> {
        let numbers = self.cast(&DataType::Float64, "numbers")?;
        let numbers = numbers.as_primitive::<Float64Type>().iter();
        Ok(numbers.map(|number| number.filter(|number| !number.is_nan())).collect())
    }

    pub fn whole_numbers(self) -> Result<Vec<u32>, TableError> {
        let whole = |(row, number): (usize, Option<f64>)| match number {
            Some(number) if f64::from(number as u32) == number => Ok(number as u32),
            Some(number) => Err(self.fault(row, format!("is {number}, not a count from 0"))),
            None => Err(self.fault(row, "is empty")),
        };
        self.optional_numbers()?.into_iter().enumerate().map(whole).collect()
    }

    /// Lists of `T`, of which `expected` is the name in messages.
    pub fn lists<T: Cell>(self, expected: &str) -> Result<Vec<Vec<T>>, TableError> {
        if !self.array.data_type().is_list() {
            return Err(self.mistyped(expected));
        }
        let like = Vec::<T>::to_array(std::iter::empty());
        let lists = self.cast(like.data_type(), expected)?;
        let list = |(row, list): (usize, Option<ArrayRef>)| {
            let list = list.ok_or_else(|| self.fault(row, "is empty, and not an empty list"))?;
            T::from_array(&list).ok_or_else(|| self.fault(row, "holds an empty item"))
        };
        lists.as_list::<i32>().iter().enumerate().map(list).collect()
    }

    /// Lists of words. In text, they are a JSON list or are parted by spaces.
    pub fn words(self) -> Result<Vec<Vec<String>>, TableError> {
        if !self.is_text() {
            return self.lists("lists of words");
        }
        let words = |(row, cell): (usize, Option<&str>)| match cell.unwrap_or_default() {
            printed if printed.starts_with("['") => Err(self.fault(
                row,
                "is a list as Python prints it: save the table as Parquet or JSON Lines, \
                 or join the words with spaces",
            )),
            cell => Ok(serde_json::from_str(cell)
                .unwrap_or_else(|_| cell.split_whitespace().map(str::to_owned).collect())),
        };
        self.optional_texts()?.iter().enumerate().map(words).collect()
    }

    pub(crate) fn cast(self, to: &DataType, expected: &str) -> Result<ArrayRef, TableError> {
        let strictly = CastOptions { safe: false, ..CastOptions::default() };
        cast_with_options(self.array, to, &strictly).map_err(|_| self.mistyped(expected))
    }

    fn mistyped(self, expected: &str) -> TableError {
        let (name, found) = (self.name, self.array.data_type());
        TableError::Invalid(format!(
            "its column `{name}` holds {found}, where {expected} are needed"
        ))
    }

    fn require_full(self, array: &dyn Array) -> Result<(), TableError> {
        let empty = array.nulls().and_then(|nulls| nulls.iter().position(|is_full| !is_full));
        empty.map_or(Ok(()), |row| Err(self.fault(row, "is empty")))
    }
}
