//! Parquet, in which the input's columns keep their types.

use std::io;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use crate::destination::Destination;
use crate::error::Setback;
use crate::writer::TableSink;

/// A row group is held in memory until it ends.
const ROW_GROUP_BYTES: usize = 32 << 20;

pub struct ParquetFile(ArrowWriter<Destination>);

impl ParquetFile {
    pub fn open(
        destination: Destination,
        schema: &SchemaRef,
    ) -> Result<Box<dyn TableSink>, Setback> {
        let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        let names = schema.fields().iter().map(|field| field.name().as_str());
        for name in
            names.filter(|name| ["id", "text"].contains(name) || name.starts_with("probability"))
        {
            properties = properties.set_column_dictionary_enabled(name.into(), false);
        }
        let properties =
            properties.set_column_statistics_enabled("text".into(), EnabledStatistics::None);
        let writer = ArrowWriter::try_new(destination, schema.clone(), Some(properties.build()))?;
        Ok(Box::new(Self(writer)))
    }
}

impl TableSink for ParquetFile {
    fn write(&mut self, table: &RecordBatch) -> Result<(), Setback> {
        self.0.write(table)?;
        if self.0.memory_size() >= ROW_GROUP_BYTES {
            self.0.flush()?;
        }
        Ok(())
    }

    fn close(self: Box<Self>) -> Result<Destination, Setback> {
        Ok(self.0.into_inner()?)
    }
}

impl From<ParquetError> for Setback {
    fn from(error: ParquetError) -> Self {
        Self::Io(match error {
            ParquetError::External(cause) => {
                cause.downcast().map_or_else(io::Error::other, |error| *error)
            }
            other => io::Error::other(other),
        })
    }
}
