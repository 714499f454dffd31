//! CSV and TSV that open rightly in a spreadsheet.

use std::io::Write;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use bronca_input::formula::guard;

use crate::cells::{ColumnText, in_utc};
use crate::destination::Destination;
use crate::error::Setback;
use crate::writer::TableSink;

/// Without it Excel reads UTF-8 as Windows-1252. Programs at the end of a pipe do not expect it.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct DelimitedSink {
    writer: csv::Writer<Destination>,
    record: csv::ByteRecord,
    separator: u8,
}

impl DelimitedSink {
    pub fn commas(
        destination: Destination,
        schema: &SchemaRef,
    ) -> Result<Box<dyn TableSink>, Setback> {
        Self::open(destination, schema, b',')
    }

    pub fn tabs(
        destination: Destination,
        schema: &SchemaRef,
    ) -> Result<Box<dyn TableSink>, Setback> {
        Self::open(destination, schema, b'\t')
    }

    fn open(
        mut destination: Destination,
        schema: &SchemaRef,
        separator: u8,
    ) -> Result<Box<dyn TableSink>, Setback> {
        if let Destination::File(file) = &mut destination {
            file.write_all(BYTE_ORDER_MARK.as_bytes())?;
        }
        let mut builder = csv::WriterBuilder::new();
        let writer =
            builder.delimiter(separator).buffer_capacity(256 << 10).from_writer(destination);
        let mut sink = Self { writer, record: csv::ByteRecord::new(), separator };
        schema.fields().iter().for_each(|field| sink.push(field.name()));
        sink.end_row()?;
        Ok(Box::new(sink))
    }

    fn push(&mut self, cell: &str) {
        self.record.push_field(guard(cell, self.separator).as_bytes());
    }

    fn end_row(&mut self) -> Result<(), Setback> {
        // Unwrapped by hand: the library's own conversion hides a closed pipe.
        self.writer.write_byte_record(&self.record).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => Setback::Io(error),
            other => Setback::DoesNotFit(format!("{other:?}")),
        })?;
        self.record.clear();
        Ok(())
    }
}

impl TableSink for DelimitedSink {
    fn write(&mut self, table: &RecordBatch) -> Result<(), Setback> {
        let columns = in_utc(table)?;
        let mut columns = ColumnText::of_each(&columns)?;
        for row in 0..table.num_rows() {
            for column in &mut columns {
                self.push(column.get(row)?);
            }
            self.end_row()?;
        }
        Ok(self.writer.flush()?)
    }

    fn close(self: Box<Self>) -> Result<Destination, Setback> {
        Ok(self.writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}
