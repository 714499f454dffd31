//! Lays out the table of scores and hands it to a format.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use bronca_artifact::PendingFile;
use bronca_input::Posts;
use bronca_task::{Scores, Task};

use crate::delimited::DelimitedSink;
use crate::destination::Destination;
use crate::error::{OutputError, Setback};
use crate::json_lines::JsonLines;
use crate::parquet_file::ParquetFile;
use crate::workbook::WorkbookSink;

pub trait ScoreSink: Send {
    fn write(&mut self, table: &RecordBatch) -> Result<(), Setback>;

    /// Writes out all that is held back.
    fn close(self: Box<Self>) -> Result<Destination, Setback>;
}

type OpenSink = fn(Destination, &SchemaRef) -> Result<Box<dyn ScoreSink>, Setback>;

/// Dropped without [`finish`](Self::finish), it leaves no file and any earlier one untouched.
pub struct ScoreWriter {
    name: String,
    schema: SchemaRef,
    sink: Box<dyn ScoreSink>,
}

impl ScoreWriter {
    /// The format follows the extension. `None` or `-` is CSV on standard output. Every batch
    /// must have the columns of `like`.
    pub fn create(out: Option<&Path>, like: &Posts, task: &Task) -> Result<Self, OutputError> {
        let (name, open, destination) = match out.filter(|path| *path != Path::new("-")) {
            Some(path) => {
                let open = format_of(path)?;
                (path.display().to_string(), open, Destination::File(PendingFile::create(path)?))
            }
            None => {
                let destination = Destination::StandardOutput(io::stdout());
                ("standard output".to_owned(), DelimitedSink::commas as OpenSink, destination)
            }
        };
        let schema = score_schema(task, like.others.schema_ref());
        let sink = open(destination, &schema).map_err(|failure| failure.at(&name))?;
        Ok(Self { name, schema, sink })
    }

    pub fn write(&mut self, posts: &Posts, scores: &Scores) -> Result<(), OutputError> {
        if scores.len() != posts.len() {
            return Err(OutputError::Lengths { posts: posts.len(), scores: scores.len() });
        }
        let mut columns: Vec<ArrayRef> =
            vec![Arc::new(posts.ids.clone()), Arc::new(posts.texts.clone())];
        columns.extend_from_slice(scores.to_table().to_batch().columns());
        columns.extend_from_slice(posts.others.columns());
        RecordBatch::try_new(self.schema.clone(), columns)
            .map_err(Setback::from)
            .and_then(|table| self.sink.write(&table))
            .map_err(|failure| failure.at(&self.name))
    }

    pub fn finish(self) -> Result<(), OutputError> {
        let destination = self.sink.close().map_err(|failure| failure.at(&self.name))?;
        Ok(destination.commit()?)
    }
}

fn format_of(path: &Path) -> Result<OpenSink, OutputError> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => Ok(DelimitedSink::commas),
        Some("tsv") => Ok(DelimitedSink::tabs),
        Some("jsonl" | "ndjson") => Ok(JsonLines::open),
        Some("parquet") => Ok(ParquetFile::open),
        Some("xlsx") => Ok(WorkbookSink::open),
        _ => Err(OutputError::UnknownFormat(path.to_owned())),
    }
}

/// Ours first. An input column whose name is taken, in any case since SQL engines ignore it,
/// gets `input_` in front.
fn score_schema(task: &Task, others: &Schema) -> SchemaRef {
    let mut fields = ["id", "text"].map(|name| Field::new(name, DataType::Utf8, false)).to_vec();
    let scores = Scores::blank(task, 0).to_table().to_batch().schema();
    fields.extend(scores.fields().iter().map(|field| field.as_ref().clone().with_nullable(false)));
    let lower_name = |field: &Field| field.name().to_lowercase();
    let inputs: HashSet<String> = others.fields().iter().map(|field| lower_name(field)).collect();
    let mut taken: HashSet<String> = fields.iter().map(lower_name).collect();
    for field in others.fields() {
        let mut name = field.name().clone();
        let belongs_to_another =
            |name: &String| name != field.name() && inputs.contains(&name.to_lowercase());
        while belongs_to_another(&name) || !taken.insert(name.to_lowercase()) {
            name = format!("input_{name}");
        }
        fields.push(field.as_ref().clone().with_name(name));
    }
    Arc::new(Schema::new(fields))
}
