//! The columns of a JSON file: which keys its posts have, and what each holds.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};
use foldhash::HashMap;

use super::posts::PostFinder;
use super::records::Records;
use super::value::{Member, Value};
use crate::error::{Place, Problem, RowFault};
use crate::limits;
use crate::options::ReadOptions;
use crate::posts::json_field;

#[derive(Clone, Copy, PartialEq)]
enum ValueKind {
    Null,
    Boolean,
    Integer,
    Float,
    /// Strings, mixed values, and numbers that only text can hold exactly.
    Text,
    /// Some of its values are lists or objects.
    Json,
}

impl ValueKind {
    fn of(value: Value) -> Self {
        const EXACT_IN_A_FLOAT: usize = 15;
        match value.0.as_bytes().first() {
            Some(b'"') => Self::Text,
            Some(b'n') => Self::Null,
            Some(b't' | b'f') => Self::Boolean,
            Some(b'{' | b'[') => Self::Json,
            _ if value.0.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => Self::Float,
            _ if value.0.len() <= EXACT_IN_A_FLOAT => Self::Integer,
            _ => Self::Text,
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Null, kind) | (kind, Self::Null) => kind,
            (Self::Json, _) | (_, Self::Json) => Self::Json,
            (Self::Integer, Self::Float) | (Self::Float, Self::Integer) => Self::Float,
            _ => Self::Text,
        }
    }
}

/// In the order of their first appearance.
#[derive(Default)]
pub struct Keys {
    pub names: Vec<String>,
    kinds: Vec<ValueKind>,
    columns: HashMap<String, usize>,
}

impl Keys {
    pub fn survey(
        mut records: Records,
        finder: &mut PostFinder,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let mut keys = Self::default();
        while let Some(record) = records.next()? {
            let take = |cells: Result<&[Member], RowFault>, place, _: &[u8]| match cells {
                Ok(cells) => keys.add(cells, place),
                // The last pass writes it down.
                Err(_) if options.skip_bad_rows => Ok(()),
                Err(fault) => Err(Problem::BadRow { place, fault }),
            };
            finder.each(&record, take)?;
        }
        finder.left_out = 0;
        keys.add(&[(finder.shape.text.as_str().into(), Value::NULL)], Place::Line(1))?;
        Ok(keys)
    }

    /// For a stream, whose later rows may hold anything.
    pub fn allow_any_value(&mut self) {
        self.kinds.iter_mut().for_each(|kind| *kind = kind.and(ValueKind::Text));
    }

    /// Most rows have their keys in one order, so `position` is tried before any hashing.
    pub fn column(&self, name: &str, position: usize) -> Option<usize> {
        match self.names.get(position) {
            Some(usual) if usual == name => Some(position),
            _ => self.columns.get(name).copied(),
        }
    }

    pub fn holds_json(&self, column: usize) -> bool {
        self.kinds[column] == ValueKind::Json
    }

    /// Gives each column of text the type that its values had.
    pub fn typed(&self, table: &RecordBatch) -> Result<RecordBatch, Problem> {
        let (mut fields, mut columns) = (Vec::new(), Vec::new());
        for ((name, kind), column) in self.names.iter().zip(&self.kinds).zip(table.columns()) {
            let field = match kind {
                ValueKind::Boolean => Field::new(name, DataType::Boolean, true),
                ValueKind::Integer => Field::new(name, DataType::Int64, true),
                ValueKind::Float => Field::new(name, DataType::Float64, true),
                ValueKind::Null | ValueKind::Text => Field::new(name, DataType::Utf8, true),
                ValueKind::Json => json_field(name),
            };
            columns.push(arrow_cast::cast(column, field.data_type())?);
            fields.push(field);
        }
        Ok(RecordBatch::try_new(Arc::new(Schema::new(fields)), columns)?)
    }

    fn add(&mut self, cells: &[Member], place: Place) -> Result<(), Problem> {
        for (position, (name, value)) in cells.iter().enumerate() {
            let column = self.column(name, position).unwrap_or_else(|| {
                self.columns.insert(name.to_string(), self.names.len());
                self.names.push(name.to_string());
                self.kinds.push(ValueKind::Null);
                self.names.len() - 1
            });
            if column >= limits::COLUMNS {
                return Err(Problem::ManyColumns(place));
            }
            self.kinds[column] = self.kinds[column].and(ValueKind::of(*value));
        }
        Ok(())
    }
}
