use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{Field, Schema};
use serde::{Serialize, de::DeserializeOwned};

use crate::Cell;

/// State that can be kept as one table and rebuilt from it.
pub trait Stored: Sized {
    /// Names the table in its file's metadata and in messages, such as `vocabulary`.
    const KIND: &'static str;

    fn to_table(&self) -> Table;

    /// The table may come from anywhere, so this checks all that later code relies on.
    fn from_table(table: &Table) -> Result<Self, TableError>;
}

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("it has no column `{0}`")]
    MissingColumn(String),
    #[error("its column `{0}` has the wrong type or an empty cell")]
    WrongColumn(String),
    #[error("its header cannot be read: {0}")]
    Header(#[from] serde_json::Error),
    #[error("{0}")]
    Invalid(String),
}

/// Named columns of one length, under a header for the values that are not rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    header: serde_json::Value,
    columns: Vec<(String, ArrayRef)>,
}

impl Table {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn from_batch(header: serde_json::Value, batch: &RecordBatch) -> Self {
        let names = batch.schema_ref().fields().iter().map(|field| field.name().clone());
        Self { header, columns: names.zip(batch.columns().iter().cloned()).collect() }
    }

    pub fn with_header(mut self, header: &impl Serialize) -> Self {
        self.header = serde_json::to_value(header).expect("headers are plain data");
        self
    }

    /// Adds a column. Panics if its length differs from the others'.
    pub fn with_column<T: Cell>(self, name: &str, cells: impl IntoIterator<Item = T>) -> Self {
        self.with_array(name, T::to_array(cells.into_iter()))
    }

    /// Adds columns of another table with the same rows.
    pub fn with_columns_of(self, other: &Table, names: &[&str]) -> Result<Self, TableError> {
        names
            .iter()
            .try_fold(self, |table, name| Ok(table.with_array(name, other.array(name)?.clone())))
    }

    pub fn with_array(mut self, name: &str, array: ArrayRef) -> Self {
        assert!(self.columns.is_empty() || array.len() == self.rows(), "ragged column {name}");
        self.columns.push((name.to_owned(), array));
        self
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, array)| array.len())
    }

    pub fn raw_header(&self) -> &serde_json::Value {
        &self.header
    }

    pub fn header<T: DeserializeOwned>(&self) -> Result<T, TableError> {
        Ok(T::deserialize(&self.header)?)
    }

    pub fn column<T: Cell>(&self, name: &str) -> Result<Vec<T>, TableError> {
        T::from_array(self.array(name)?).ok_or_else(|| TableError::WrongColumn(name.to_owned()))
    }

    /// A column as Arrow holds it, for readers that cannot afford a copy.
    pub fn array(&self, name: &str) -> Result<&ArrayRef, TableError> {
        let found = self.columns.iter().find(|(column, _)| column == name);
        found.map(|(_, array)| array).ok_or_else(|| TableError::MissingColumn(name.to_owned()))
    }

    pub fn to_batch(&self) -> RecordBatch {
        let field =
            |(name, array): &(String, ArrayRef)| Field::new(name, array.data_type().clone(), true);
        let schema = Schema::new(self.columns.iter().map(field).collect::<Vec<_>>());
        let arrays = self.columns.iter().map(|(_, array)| array.clone()).collect();
        let options = RecordBatchOptions::new().with_row_count(Some(self.rows()));
        RecordBatch::try_new_with_options(schema.into(), arrays, &options)
            .expect("columns have one length")
    }
}
