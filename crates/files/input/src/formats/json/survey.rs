//! The first pass over a JSON file: which keys it has, and what each holds.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};

use super::object::{Fault, Value};
use super::posts;
use super::values::Values;
use crate::error::Problem;
use crate::limits;
use crate::options::ReadOptions;
use crate::posts::JSON_MARK;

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
    fn of(value: &Value) -> Self {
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

struct JsonKey {
    name: String,
    kind: ValueKind,
    may_be_text: bool,
    has_strings: bool,
}

/// In the order of their first appearance.
#[derive(Default)]
pub struct Keys {
    keys: Vec<JsonKey>,
    columns: HashMap<String, usize>,
    has_text: bool,
}

impl Keys {
    pub fn survey(mut values: Values, options: &ReadOptions) -> Result<Self, Problem> {
        let mut keys = Self::default();
        while let Some((place, value)) = values.next()? {
            posts::each(value, options, &mut |post, _| {
                let post = match post {
                    Ok(post) => post,
                    Err(Fault::TooDeep) => return Err(Problem::DeepJson(place)),
                    // The second pass writes it down.
                    Err(Fault::Malformed(_)) if options.skip_bad_rows => return Ok(()),
                    Err(Fault::Malformed(reason)) => {
                        return Err(Problem::BadRow {
                            place,
                            fault: crate::RowFault::Syntax(reason),
                        });
                    }
                };
                for (position, (name, value)) in post.members().iter().enumerate() {
                    let column = keys.column(name, position);
                    let column = column.unwrap_or_else(|| keys.add(name, options));
                    if column >= limits::COLUMNS {
                        return Err(Problem::ManyColumns(place));
                    }
                    let (key, kind) = (&mut keys.keys[column], ValueKind::of(value));
                    key.kind = key.kind.and(kind);
                    key.has_strings |= kind == ValueKind::Text;
                }
                Ok(())
            })?;
        }
        if keys.keys.is_empty() {
            keys.add(options.text_column.as_deref().unwrap_or("text"), options);
        }
        Ok(keys)
    }

    pub fn count(&self) -> usize {
        self.keys.len()
    }

    pub fn names(&self) -> Vec<&str> {
        self.keys.iter().map(|key| key.name.as_str()).collect()
    }

    /// Most rows have their keys in one order, so `position` is tried before any hashing.
    pub fn column(&self, name: &str, position: usize) -> Option<usize> {
        match self.keys.get(position) {
            Some(key) if key.name == name => Some(position),
            _ => self.columns.get(name).copied(),
        }
    }

    pub fn has_text(&self) -> bool {
        self.has_text
    }

    pub fn may_be_text(&self, column: usize) -> bool {
        self.keys[column].may_be_text
    }

    /// A list among posts is that row's fault, and does not change what the column is.
    pub fn holds_json(&self, column: usize) -> bool {
        let key = &self.keys[column];
        key.kind == ValueKind::Json && !(key.may_be_text && key.has_strings)
    }

    /// Gives each column of text the type that its values had.
    pub fn typed(&self, table: &RecordBatch) -> Result<RecordBatch, Problem> {
        let (mut fields, mut columns) = (Vec::new(), Vec::new());
        for (index, (key, column)) in self.keys.iter().zip(table.columns()).enumerate() {
            let data_type = match key.kind {
                ValueKind::Boolean => DataType::Boolean,
                ValueKind::Integer => DataType::Int64,
                ValueKind::Float => DataType::Float64,
                ValueKind::Null | ValueKind::Text | ValueKind::Json => DataType::Utf8,
            };
            columns.push(arrow_cast::cast(column, &data_type)?);
            let mark = self.holds_json(index).then(|| (JSON_MARK.0.into(), JSON_MARK.1.into()));
            let metadata: HashMap<String, String> = mark.into_iter().collect();
            fields.push(Field::new(&key.name, data_type, true).with_metadata(metadata));
        }
        Ok(RecordBatch::try_new(Arc::new(Schema::new(fields)), columns)?)
    }

    fn add(&mut self, name: &str, options: &ReadOptions) -> usize {
        let may_be_text = options.may_be_text(name);
        self.has_text |= may_be_text;
        self.columns.insert(name.to_owned(), self.keys.len());
        self.keys.push(JsonKey {
            name: name.into(),
            kind: ValueKind::Null,
            may_be_text,
            has_strings: false,
        });
        self.keys.len() - 1
    }
}
