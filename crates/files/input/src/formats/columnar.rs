//! Parquet and Arrow, as one file or a folder of parts.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchReader, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{DataType, Field, FieldRef, Schema, SchemaRef};
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::errors::ParquetError;
use percent_encoding::percent_decode_str;

use crate::error::{Place, Problem, decode};
use crate::limits;
use crate::rows::{Position, RawRows, RowSource, with_column};
use crate::supply::Supply;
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

/// One file being read.
struct PartFile {
    kind: ColumnarKind,
    batches: Batches,
    /// What is left of the batch last read, with its strings as views.
    pending: RecordBatch,
    /// The columns that a folder such as `label=1` gives to the parts inside it.
    partition: Vec<(String, String)>,
}

impl PartFile {
    fn open(file: File, kind: ColumnarKind, limit: UnpackLimit) -> Result<Self, Problem> {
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
        Ok(Self { kind, batches, pending, partition: Vec::new() })
    }

    fn in_folder(folder: &Path, path: &Path) -> Result<Self, Problem> {
        let kind = ColumnarKind::of(&Supply::at(path).open(UnpackLimit::default())?.magic);
        let kind = kind.ok_or_else(|| Problem::damaged("part", "it is not Parquet or Arrow"))?;
        let mut part = Self::open(File::open(path)?, kind, UnpackLimit::default())?;
        let inside = path.parent().and_then(|parent| parent.strip_prefix(folder).ok());
        for name in inside.into_iter().flatten() {
            if let Some((key, value)) = name.to_string_lossy().split_once('=')
                && part.pending.column_by_name(key).is_none()
            {
                let value = percent_decode_str(value).decode_utf8_lossy();
                let value = value.replace("__HIVE_DEFAULT_PARTITION__", "");
                part.partition.push((key.to_owned(), value));
            }
        }
        Ok(part)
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
        let mut table = convert(&table, plain_schema(&table.schema(), &DataType::Utf8))?;
        for (key, value) in &self.partition {
            table = with_column(&table, key, Arc::new(StringArray::new_repeated(value, rows)))?;
        }
        Ok(table)
    }
}

pub struct Columnar {
    part: PartFile,
    /// The folder, the part being read, and those to come, last first.
    folder: Option<(PathBuf, PathBuf, Vec<PathBuf>)>,
    schema: Option<SchemaRef>,
    rows_seen: u64,
}

impl Columnar {
    pub fn file(file: File, kind: ColumnarKind, limit: UnpackLimit) -> Result<Self, Problem> {
        Ok(Self {
            part: PartFile::open(file, kind, limit)?,
            folder: None,
            schema: None,
            rows_seen: 0,
        })
    }

    pub fn folder(folder: &Path) -> Result<Self, Problem> {
        let mut parts = Vec::new();
        find_parts(folder, &mut parts)?;
        // Shorter first, so that part-2 comes before part-10.
        parts.sort_by_cached_key(|path| {
            (path.parent().map(Path::to_owned), path.as_os_str().len(), path.clone())
        });
        parts.reverse();
        let first = parts.pop().ok_or(Problem::NoParts)?;
        let part = PartFile::in_folder(folder, &first).map_err(|problem| blame(problem, &first))?;
        let folder = Some((folder.to_owned(), first, parts));
        Ok(Self { part, folder, schema: None, rows_seen: 0 })
    }

    fn next_table(&mut self) -> Result<RecordBatch, Problem> {
        loop {
            let table = self.part.next_table()?;
            let table = conform(&table, self.schema.get_or_insert_with(|| table.schema()))?;
            let Some((folder, current, parts)) = &mut self.folder else { return Ok(table) };
            if table.num_rows() > 0 {
                return Ok(table);
            }
            let Some(next) = parts.pop() else { return Ok(table) };
            *current = next;
            self.part = PartFile::in_folder(folder, current)?;
        }
    }
}

impl RowSource for Columnar {
    fn describe(&self) -> String {
        let name = self.part.kind.name();
        if self.folder.is_some() { format!("a folder of {name}s") } else { name.to_owned() }
    }

    fn next_rows(&mut self) -> Result<RawRows, Problem> {
        let table = self.next_table().map_err(|problem| match &self.folder {
            Some((_, current, _)) => blame(problem, current),
            None => problem,
        })?;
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

fn blame(problem: Problem, part: &Path) -> Problem {
    problem.in_file(&part.display().to_string())
}

/// Leaves out `_SUCCESS` and `.part-0.crc`, as every reader of such folders does.
fn find_parts(folder: &Path, parts: &mut Vec<PathBuf>) -> Result<(), Problem> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(['_', '.']) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            find_parts(&entry.path(), parts)?;
        } else {
            parts.push(entry.path());
        }
    }
    Ok(())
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

/// Holds a later part to the first one's columns.
fn conform(table: &RecordBatch, first: &SchemaRef) -> Result<RecordBatch, Problem> {
    let columns = |schema: &Schema| {
        let describe = |field: &FieldRef| format!("{} ({})", field.name(), field.data_type());
        schema.fields().iter().map(describe).collect::<Vec<_>>().join(", ")
    };
    // A part in which a column is all null may not know that column's type.
    let agrees = |(found, expected): (&FieldRef, &FieldRef)| {
        found == expected || (found.name() == expected.name() && found.data_type().is_null())
    };
    let fields = table.schema_ref().fields();
    if fields.len() == first.fields().len() && fields.iter().zip(first.fields()).all(agrees) {
        return convert(table, first.clone());
    }
    Err(Problem::OtherColumns { expected: columns(first), found: columns(table.schema_ref()) })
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
