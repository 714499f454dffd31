//! CSV and TSV that open rightly in a spreadsheet.

use std::io::Write;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use bronca_input::formula::{GUARD, needs_guard};

use crate::cells::{Cells, in_utc};
use crate::destination::Destination;
use crate::error::Failure;
use crate::writer::Sink;

/// Without it Excel reads UTF-8 as Windows-1252. Programs at the end of a pipe do not expect it.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Delimited {
    writer: csv::Writer<Destination>,
    record: csv::ByteRecord,
    guarded: String,
}

impl Delimited {
    pub fn commas(destination: Destination, schema: &SchemaRef) -> Result<Box<dyn Sink>, Failure> {
        Self::open(destination, schema, b',')
    }

    pub fn tabs(destination: Destination, schema: &SchemaRef) -> Result<Box<dyn Sink>, Failure> {
        Self::open(destination, schema, b'\t')
    }

    fn open(
        mut destination: Destination,
        schema: &SchemaRef,
        separator: u8,
    ) -> Result<Box<dyn Sink>, Failure> {
        if let Destination::File(file) = &mut destination {
            file.write_all(BYTE_ORDER_MARK.as_bytes())?;
        }
        let mut builder = csv::WriterBuilder::new();
        let writer =
            builder.delimiter(separator).buffer_capacity(256 << 10).from_writer(destination);
        let mut sink = Self { writer, record: csv::ByteRecord::new(), guarded: String::new() };
        schema.fields().iter().for_each(|field| sink.push(field.name()));
        sink.end_row()?;
        Ok(Box::new(sink))
    }

    fn push(&mut self, cell: &str) {
        if !needs_guard(cell) {
            return self.record.push_field(cell.as_bytes());
        }
        self.guarded.clear();
        self.guarded.push(GUARD);
        self.guarded.push_str(cell);
        self.record.push_field(self.guarded.as_bytes());
    }

    fn end_row(&mut self) -> Result<(), Failure> {
        // Unwrapped by hand: the library's own conversion hides a closed pipe.
        self.writer.write_byte_record(&self.record).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => Failure::Io(error),
            other => Failure::DoesNotFit(format!("{other:?}")),
        })?;
        self.record.clear();
        Ok(())
    }
}

impl Sink for Delimited {
    fn write(&mut self, table: &RecordBatch) -> Result<(), Failure> {
        let columns = in_utc(table)?;
        let mut columns = Cells::of_each(&columns)?;
        for row in 0..table.num_rows() {
            for column in &mut columns {
                self.push(column.get(row)?);
            }
            self.end_row()?;
        }
        Ok(self.writer.flush()?)
    }

    fn close(self: Box<Self>) -> Result<Destination, Failure> {
        Ok(self.writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}
