//! Hands a table to the format that its name asks for.

use std::io;
use std::path::Path;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use bronca_artifact::PendingFile;

use crate::delimited::DelimitedSink;
use crate::destination::Destination;
use crate::error::{OutputError, Setback};
use crate::json_lines::JsonLines;
use crate::lines::Lines;
use crate::parquet_file::ParquetFile;
use crate::workbook::WorkbookSink;

pub trait TableSink: Send {
    fn write(&mut self, table: &RecordBatch) -> Result<(), Setback>;

    /// Writes out all that is held back.
    fn close(self: Box<Self>) -> Result<Destination, Setback>;
}

type OpenSink = fn(Destination, &SchemaRef) -> Result<Box<dyn TableSink>, Setback>;

/// Dropped without [`finish`](Self::finish), it leaves no file and any earlier one untouched.
pub struct TableWriter {
    name: String,
    sink: Box<dyn TableSink>,
}

impl TableWriter {
    /// The format follows the extension. `None` or `-` is CSV on standard output.
    pub fn create(out: Option<&Path>, schema: SchemaRef) -> Result<Self, OutputError> {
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
        let sink = open(destination, &schema).map_err(|failure| failure.at(&name))?;
        Ok(Self { name, sink })
    }

    pub fn write(&mut self, table: &RecordBatch) -> Result<(), OutputError> {
        self.sink.write(table).map_err(|failure| failure.at(&self.name))
    }

    /// One column, with no header and no quotes.
    pub(crate) fn lines(path: &Path) -> Result<Self, OutputError> {
        let sink = Box::new(Lines::new(Destination::File(PendingFile::create(path)?)));
        Ok(Self { name: path.display().to_string(), sink })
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
