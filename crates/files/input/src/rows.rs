//! What every format yields: batches of named columns, with the rows that were malformed.

use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use crate::error::{Place, Problem, RowFault};
use crate::limits;
use crate::notes::Note;

pub trait RowSource: Send {
    /// The format, for the user.
    fn describe(&self) -> String;

    /// The next batch, always with the same columns. An empty one marks the end.
    fn next_rows(&mut self) -> Result<RawRows, Problem>;

    /// The column of posts, where the format settles that and has undone any markup.
    fn text_column(&self) -> Option<&str> {
        None
    }

    /// Whether a platform or a tool that we know wrote it.
    fn is_export(&self) -> bool {
        false
    }

    /// Of several files, the one that the last batch came from.
    fn current_file(&self) -> Option<String> {
        None
    }

    /// What was passed over as not being rows.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }
}

pub struct RawRows {
    pub table: RecordBatch,
    /// One for each row of `table`.
    pub positions: Vec<Position>,
    pub bad: Vec<BadRow>,
}

impl RawRows {
    pub fn is_end(&self) -> bool {
        self.positions.is_empty() && self.bad.is_empty()
    }
}

#[derive(Clone, Copy)]
pub struct Position {
    /// Counts from 1, malformed rows included, so that skipping one moves no id and no label.
    pub number: u64,
    pub place: Place,
}

pub struct BadRow {
    pub position: Position,
    pub fault: RowFault,
    pub content: String,
}

/// Gathers rows of text cells straight into Arrow's buffers.
pub struct RowsBuilder {
    schema: SchemaRef,
    columns: Vec<StringBuilder>,
    positions: Vec<Position>,
    bad: Vec<BadRow>,
    bytes: usize,
    rows_seen: u64,
}

impl RowsBuilder {
    pub fn new(names: &[impl AsRef<str>]) -> Self {
        let field = |name: &str| Field::new(name, DataType::Utf8, true);
        let fields: Vec<Field> = names.iter().map(|name| field(name.as_ref())).collect();
        Self {
            columns: names.iter().map(|_| StringBuilder::with_capacity(0, 0)).collect(),
            schema: Arc::new(Schema::new(fields)),
            positions: Vec::new(),
            bad: Vec::new(),
            bytes: 0,
            rows_seen: 0,
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn is_full(&self) -> bool {
        self.positions.len() + self.bad.len() >= limits::BATCH_ROWS
            || self.bytes >= limits::BATCH_BYTES
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty() && self.bad.is_empty()
    }

    /// Rows in hand do not wait for a live stream's next.
    pub fn wants_more(&self, would_wait: bool) -> bool {
        !self.is_full() && (self.is_empty() || !would_wait)
    }

    /// Adds a row; columns past the last of `cells` are null.
    pub fn push(&mut self, place: Place, cells: impl IntoIterator<Item = Option<impl AsRef<str>>>) {
        let mut cells = cells.into_iter().fuse();
        for column in &mut self.columns {
            let cell = cells.next().flatten();
            self.bytes += size_of::<i32>() + cell.as_ref().map_or(0, |cell| cell.as_ref().len());
            column.append_option(cell);
        }
        let position = self.next_position(place);
        self.positions.push(position);
    }

    pub fn reject(&mut self, place: Place, fault: RowFault, content: &[u8]) {
        self.bytes += content.len();
        let position = self.next_position(place);
        let content = String::from_utf8_lossy(content).into_owned();
        self.bad.push(BadRow { position, fault, content });
    }

    pub fn finish(&mut self) -> Result<RawRows, Problem> {
        let rows = self.positions.len();
        let finish = |column: &mut StringBuilder| -> ArrayRef {
            // The next batch will be much like this one, which saves growing its buffers.
            let next = StringBuilder::with_capacity(rows, column.values_slice().len() / 8 * 9);
            Arc::new(std::mem::replace(column, next).finish())
        };
        let columns = self.columns.iter_mut().map(finish).collect();
        self.bytes = 0;
        Ok(RawRows {
            table: RecordBatch::try_new(self.schema.clone(), columns)?,
            positions: std::mem::replace(&mut self.positions, Vec::with_capacity(rows)),
            bad: std::mem::take(&mut self.bad),
        })
    }

    fn next_position(&mut self, place: Place) -> Position {
        self.rows_seen += 1;
        Position { number: self.rows_seen, place }
    }
}

pub fn with_column(
    table: &RecordBatch,
    name: &str,
    column: ArrayRef,
) -> Result<RecordBatch, Problem> {
    let mut fields = table.schema_ref().fields().to_vec();
    fields.push(Arc::new(Field::new(name, column.data_type().clone(), true)));
    let columns = table.columns().iter().cloned().chain([column]).collect();
    Ok(RecordBatch::try_new(Arc::new(Schema::new(fields)), columns)?)
}
