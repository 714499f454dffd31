//! The first column alone, one value a line.

use std::io::{self, BufWriter, Write};

use arrow_array::RecordBatch;

use crate::cells::ColumnText;
use crate::destination::Destination;
use crate::error::Setback;
use crate::writer::TableSink;

pub struct Lines(BufWriter<Destination>);

impl Lines {
    pub fn new(destination: Destination) -> Self {
        Self(BufWriter::new(destination))
    }
}

impl TableSink for Lines {
    fn write(&mut self, table: &RecordBatch) -> Result<(), Setback> {
        let mut cells = ColumnText::new(table.column(0))?;
        for row in 0..table.num_rows() {
            writeln!(self.0, "{}", cells.get(row)?)?;
        }
        Ok(())
    }

    fn close(self: Box<Self>) -> Result<Destination, Setback> {
        Ok(self.0.into_inner().map_err(io::IntoInnerError::into_error)?)
    }
}
