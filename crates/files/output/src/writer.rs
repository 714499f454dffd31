//! Lays out the table of scores and hands it to a format.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Float64Array, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use bronca_artifact::PendingFile;
use bronca_input::{Posts, SCORE_COLUMNS};

use crate::delimited::Delimited;
use crate::destination::Destination;
use crate::error::{Failure, OutputError};
use crate::json_lines::JsonLines;
use crate::parquet_file::ParquetFile;
use crate::workbook::Workbook;

pub trait Sink: Send {
    fn write(&mut self, table: &RecordBatch) -> Result<(), Failure>;

    /// Writes out all that is held back.
    fn close(self: Box<Self>) -> Result<Destination, Failure>;
}

type OpenSink = fn(Destination, &SchemaRef) -> Result<Box<dyn Sink>, Failure>;

/// Dropped without [`finish`](Self::finish), it leaves no file and any earlier one untouched.
pub struct ScoreWriter {
    name: String,
    schema: SchemaRef,
    sink: Box<dyn Sink>,
}

impl ScoreWriter {
    /// The format follows the extension. `None` or `-` is CSV on standard output. Every batch
    /// must have the columns of `like`.
    pub fn create(out: Option<&Path>, like: &Posts) -> Result<Self, OutputError> {
        let (name, open, destination) = match out.filter(|path| *path != Path::new("-")) {
            Some(path) => {
                let open = format_of(path)?;
                (path.display().to_string(), open, Destination::File(PendingFile::create(path)?))
            }
            None => {
                let destination = Destination::StandardOutput(io::stdout());
                ("standard output".to_owned(), Delimited::commas as OpenSink, destination)
            }
        };
        let schema = score_schema(like.others.schema_ref());
        let sink = open(destination, &schema).map_err(|failure| failure.at(&name))?;
        Ok(Self { name, schema, sink })
    }

    pub fn write(
        &mut self,
        posts: &Posts,
        probabilities: &[f64],
        aggressive: &[bool],
    ) -> Result<(), OutputError> {
        if probabilities.len() != posts.len() || aggressive.len() != posts.len() {
            let (probabilities, verdicts) = (probabilities.len(), aggressive.len());
            return Err(OutputError::Lengths { posts: posts.len(), probabilities, verdicts });
        }
        let mut columns: Vec<ArrayRef> = vec![
            Arc::new(posts.ids.clone()),
            Arc::new(posts.texts.clone()),
            Arc::new(Float64Array::from(probabilities.to_vec())),
            Arc::new(BooleanArray::from(aggressive.to_vec())),
        ];
        columns.extend_from_slice(posts.others.columns());
        RecordBatch::try_new(self.schema.clone(), columns)
            .map_err(Failure::from)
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
        Some("csv") => Ok(Delimited::commas),
        Some("tsv") => Ok(Delimited::tabs),
        Some("jsonl" | "ndjson") => Ok(JsonLines::open),
        Some("parquet") => Ok(ParquetFile::open),
        Some("xlsx") => Ok(Workbook::open),
        _ => Err(OutputError::UnknownFormat(path.to_owned())),
    }
}

/// Ours first. An input column whose name is taken, in any case since SQL engines ignore it,
/// gets `input_` in front.
fn score_schema(others: &Schema) -> SchemaRef {
    let types = [DataType::Utf8, DataType::Utf8, DataType::Float64, DataType::Boolean];
    let ours = SCORE_COLUMNS.into_iter().zip(types);
    let mut fields: Vec<Field> = ours.map(|(name, kind)| Field::new(name, kind, false)).collect();
    let inputs: HashSet<_> = others.fields().iter().map(|f| f.name().to_lowercase()).collect();
    let mut taken: HashSet<String> = SCORE_COLUMNS.map(str::to_owned).into();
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
