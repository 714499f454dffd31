//! Parquet and Arrow.

use std::fs::File;
use std::io::BufReader;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchReader};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{DataType, Field, FieldRef, Schema, SchemaRef};
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::errors::ParquetError;

use crate::error::{Place, Problem, decode};
use crate::limits;
use crate::rows::{Position, RawRows, RowSource};
use crate::unpacking::UnpackLimit;

type Batches = Box<dyn RecordBatchReader + Send>;

#[derive(Clone, Copy)]
pub enum ColumnarKind {
    Parquet,
    ArrowFile,
    ArrowStream,
}

impl ColumnarKind {
    pub fn of(magic: &[u8]) -> Option<Self> {
        match magic {
            // A page or the footer follows, which no post that begins with PAR1 looks like.
            [b'P', b'A', b'R', b'1', next, ..] if *next < b' ' => Some(Self::Parquet),
            b"ARROW1\0\0" => Some(Self::ArrowFile),
            [0xff, 0xff, 0xff, 0xff, ..] => Some(Self::ArrowStream),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Parquet => "Parquet file",
            Self::ArrowFile | Self::ArrowStream => "Arrow file",
        }
    }
}

pub struct Columnar {
    kind: ColumnarKind,
    batches: Batches,
    /// What is left of the batch last read, with its strings as views.
    pending: RecordBatch,
    rows_seen: u64,
}

impl Columnar {
    pub fn open(file: File, kind: ColumnarKind, limit: UnpackLimit) -> Result<Self, Problem> {
        let batches: Batches = match kind {
            ColumnarKind::Parquet => open_parquet(file, limit)?,
            ColumnarKind::ArrowFile => {
                limit.check_arrow(&file, 8)?;
                Box::new(decode(kind.name(), || FileReader::try_new(BufReader::new(file), None))?)
            }
            ColumnarKind::ArrowStream => {
                limit.check_arrow(&file, 0)?;
                Box::new(decode(kind.name(), || StreamReader::try_new(BufReader::new(file), None))?)
            }
        };
        if batches.schema().fields().is_empty() {
            return Err(Problem::damaged(kind.name(), "it has no columns"));
        }
        let pending = RecordBatch::new_empty(plain_schema(&batches.schema(), &DataType::Utf8View));
        Ok(Self { kind, batches, pending, rows_seen: 0 })
    }

    /// Empty at the end.
    fn next_table(&mut self) -> Result<RecordBatch, Problem> {
        while self.pending.num_rows() == 0 {
            let batch = decode(self.kind.name(), || self.batches.next().transpose())?;
            let Some(batch) = batch else { break };
            self.pending = convert(&batch, self.pending.schema())?;
        }
        let rows = rows_within_budget(&self.pending);
        let table = self.pending.slice(0, rows);
        self.pending = self.pending.slice(rows, self.pending.num_rows() - rows);
        convert(&table, plain_schema(&table.schema(), &DataType::Utf8))
    }
}

impl RowSource for Columnar {
    fn describe(&self) -> String {
        self.kind.name().to_owned()
    }

    fn next_rows(&mut self) -> Result<RawRows, Problem> {
        let table = self.next_table()?;
        let first = self.rows_seen + 1;
        self.rows_seen += table.num_rows() as u64;
        let position = |number| Position { number, place: Place::Row(number) };
        Ok(RawRows {
            table,
            positions: (first..=self.rows_seen).map(position).collect(),
            bad: vec![],
        })
    }
}

fn open_parquet(file: File, limit: UnpackLimit) -> Result<Batches, Problem> {
    let kind = ColumnarKind::Parquet.name();
    let metadata = decode(kind, || metadata_with_views(&file))?;
    let sizes = metadata.metadata().row_groups().iter().flat_map(|group| group.columns());
    let sizes = sizes.map(|column| column.uncompressed_size().unsigned_abs());
    limit.check_table(sizes.fold(0, u64::saturating_add))?;
    let (mut widest, mut first_row) = (1, 1u64);
    for group in metadata.metadata().row_groups() {
        let rows = group.num_rows().max(1);
        widest = widest.max(group.total_byte_size() / rows);
        if widest > limits::ROW_BYTES as i64 {
            return Err(Problem::LongRow(Place::Row(first_row)));
        }
        first_row = first_row.saturating_add(rows as u64);
    }
    let rows = (limits::BATCH_BYTES / widest as usize).clamp(1, limits::BATCH_ROWS);
    let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata);
    Ok(Box::new(decode(kind, || builder.with_batch_size(rows).build())?))
}

/// As views, a long post that a dictionary repeats takes its room only once.
fn metadata_with_views(file: &File) -> Result<ArrowReaderMetadata, ParquetError> {
    let stored = ArrowReaderMetadata::load(file, ArrowReaderOptions::new())?;
    let as_view = |field: &FieldRef| match plain_type(field.data_type(), &DataType::Utf8View) {
        DataType::Utf8View => field.as_ref().clone().with_data_type(DataType::Utf8View),
        _ => field.as_ref().clone(),
    };
    let fields: Vec<Field> = stored.schema().fields().iter().map(as_view).collect();
    let options = ArrowReaderOptions::new().with_schema(Arc::new(Schema::new(fields)));
    ArrowReaderMetadata::try_new(stored.metadata().clone(), options)
}

/// Without dictionaries, and with one type for every kind of string.
fn plain_type(stored: &DataType, string: &DataType) -> DataType {
    match stored {
        DataType::Dictionary(_, values) => plain_type(values, string),
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => string.clone(),
        other => other.clone(),
    }
}

fn plain_schema(stored: &Schema, string: &DataType) -> SchemaRef {
    let plain =
        |field: &FieldRef| Field::new(field.name(), plain_type(field.data_type(), string), true);
    Arc::new(Schema::new(stored.fields().iter().map(plain).collect::<Vec<_>>()))
}

fn convert(table: &RecordBatch, schema: SchemaRef) -> Result<RecordBatch, Problem> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    let convert = |(column, field): (&ArrayRef, &FieldRef)| match column.as_string_view_opt() {
        Some(views) if field.data_type() == &DataType::Utf8 => {
            let mut strings = StringBuilder::with_capacity(views.len(), views.total_bytes_len());
            strings.extend(views);
            Ok(Arc::new(strings.finish()) as ArrayRef)
        }
        _ => cast_with_options(column, field.data_type(), &strict),
    };
    let columns = table.columns().iter().zip(schema.fields()).map(convert);
    let columns = decode("table", || columns.collect::<Result<_, _>>())?;
    Ok(RecordBatch::try_new(schema, columns)?)
}

fn rows_within_budget(table: &RecordBatch) -> usize {
    let strings: Vec<_> = table.columns().iter().filter_map(|c| c.as_string_view_opt()).collect();
    let rows = table.num_rows().min(limits::BATCH_ROWS);
    let mut bytes = 0;
    let fills_batch = |row: &usize| {
        // A view's low 32 bits are its string's length.
        bytes += strings.iter().map(|column| column.views()[*row] as u32 as usize).sum::<usize>();
        bytes >= limits::BATCH_BYTES
    };
    (0..rows).find(fills_batch).map_or(rows, |last| last + 1)
}
