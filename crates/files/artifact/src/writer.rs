use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use arrow_schema::Schema;
use bronca_table::{Stored, Table};
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowRowGroupWriterFactory, ArrowWriterOptions, compute_leaves,
};
use parquet::arrow::{ArrowSchemaConverter, ArrowWriter};
use parquet::basic::{Compression, Encoding, Type, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::SerializedFileWriter;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::metadata::{
    BLANK_CHECKSUM, CHECKSUM_KEY, CREATOR, Chunk, DESCRIPTION_KEY, Description, FORMAT_KEY,
    replace_checksum,
};
use crate::{ArtifactError, FORMAT_VERSION, Origin, PendingFile, checksum};

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// For rows of posts, which are large and compress well.
    Compressed,
    /// For fitted state, whose numbers have to load at once.
    CompressedText,
    /// For lists of numbers that were rounded, whose low bytes are zero.
    RoundedNumbers,
    Plain,
}

impl Packing {
    fn properties(self, schema: &Schema) -> Result<WriterPropertiesBuilder, ParquetError> {
        let mut properties = WriterProperties::builder().set_compression(match self {
            Self::Compressed => Compression::SNAPPY,
            Self::RoundedNumbers => Compression::ZSTD(ZstdLevel::try_new(1)?),
            Self::CompressedText | Self::Plain => Compression::UNCOMPRESSED,
        });
        for leaf in ArrowSchemaConverter::new().convert(schema)?.columns() {
            let (path, is_in_a_list) = (leaf.path().clone(), leaf.max_rep_level() > 0);
            properties = match (self, leaf.physical_type(), is_in_a_list) {
                (Self::CompressedText, Type::BYTE_ARRAY, false) => {
                    properties.set_column_compression(path, Compression::SNAPPY)
                }
                (Self::RoundedNumbers, Type::FLOAT, true) => {
                    properties.set_column_encoding(path, Encoding::BYTE_STREAM_SPLIT)
                }
                _ => properties,
            };
        }
        Ok(properties)
    }
}

/// Turns batches into the bytes of a checksummed Parquet file, a row group a batch.
struct Encoder {
    parquet: SerializedFileWriter<Vec<u8>>,
    chunks: Vec<Chunk>,
}

/// Encodes a row group's columns, on any thread.
struct Columns(ArrowRowGroupWriterFactory);

impl Columns {
    /// A table with no rows gives none.
    fn encode(&self, table: &Table) -> Result<Vec<ArrowColumnChunk>, ParquetError> {
        let batch = table.to_batch();
        if batch.num_rows() == 0 {
            return Ok(Vec::new());
        }
        // The row group's number matters only to encryption.
        let writers = self.0.create_column_writers(0)?;
        let columns = (writers, &batch.schema_ref().fields()[..], batch.columns()).into_par_iter();
        let encoded = columns.map(|(mut writer, field, array)| {
            compute_leaves(field, array)?.iter().try_for_each(|leaf| writer.write(leaf))?;
            writer.close()
        });
        encoded.collect()
    }
}

impl Encoder {
    fn new(like: &Table, packing: Packing) -> Result<(Self, Columns), ParquetError> {
        let schema = like.to_batch().schema();
        let properties = packing
            .properties(&schema)?
            .set_dictionary_enabled(false)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true)
            .set_max_row_group_row_count(None)
            // The library's version would change every checksum at each upgrade.
            .set_created_by(CREATOR.to_owned())
            .build();
        let options =
            ArrowWriterOptions::new().with_properties(properties).with_skip_arrow_metadata(true);
        let parquet = ArrowWriter::try_new_with_options(Vec::new(), schema, options)?;
        let (parquet, factory) = parquet.into_serialized_writer()?;
        Ok((Self { parquet, chunks: Vec::new() }, Columns(factory)))
    }

    /// Hands the chunk's bytes to `take`.
    fn chunk(
        &mut self,
        columns: Vec<ArrowColumnChunk>,
        take: impl FnOnce(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        if columns.is_empty() {
            return Ok(());
        }
        let mut group = self.parquet.next_row_group()?;
        columns.into_iter().try_for_each(|column| column.append_to_row_group(&mut group))?;
        group.close()?;
        self.parquet.flush()?;
        let (end, bytes) = (self.parquet.bytes_written() as u64, self.parquet.inner_mut());
        self.chunks.push(Chunk { end, checksum: checksum(bytes) });
        take(bytes).map(|()| bytes.clear())
    }

    /// The last bytes of the file, and their checksum. As they list the chunks' checksums, it
    /// stands for the whole file.
    fn footer(
        mut self,
        format: u32,
        kind: &str,
        origin: impl Serialize,
        header: &serde_json::Value,
    ) -> Result<(Vec<u8>, String), ParquetError> {
        let (kind, header) = (kind.to_owned(), header.clone());
        let description = Description { kind, origin, header, chunks: self.chunks };
        for (key, value) in [
            (FORMAT_KEY, format.to_string()),
            (DESCRIPTION_KEY, serde_json::to_string(&description).expect("plain data")),
            (CHECKSUM_KEY, BLANK_CHECKSUM.to_owned()),
        ] {
            self.parquet.append_key_value_metadata(KeyValue::new(key.to_owned(), value));
        }
        let mut bytes = self.parquet.into_inner()?;
        let sum = checksum(&bytes);
        replace_checksum(&mut bytes, BLANK_CHECKSUM, &sum).expect("the blank was just written");
        Ok((bytes, sum))
    }
}

/// Gives the chunk of a number.
type Make<'a> = &'a (dyn Fn(usize) -> Result<Table, ArtifactError> + Sync);

/// Writes an artifact chunk by chunk.
pub struct ArtifactWriter {
    path: PathBuf,
    file: PendingFile,
    encoder: Encoder,
    columns: Columns,
    /// Chunks that are written while the next ones are made.
    encoded: Vec<Vec<ArrowColumnChunk>>,
    header: serde_json::Value,
}

impl ArtifactWriter {
    /// `like` gives the columns and the header; its rows are not written.
    pub fn create(path: &Path, like: &Table, packing: Packing) -> Result<Self, ArtifactError> {
        let file = PendingFile::create(path)?;
        let (encoder, columns) = Encoder::new(like, packing).map_err(ArtifactError::write(path))?;
        let header = like.raw_header().clone();
        Ok(Self { path: path.to_owned(), file, encoder, columns, encoded: Vec::new(), header })
    }

    pub fn write(&mut self, chunk: &Table) -> Result<(), ArtifactError> {
        self.advance(0..1, &|_| Ok(chunk.clone()))
    }

    /// Writes `count` chunks in order, making several at a time.
    pub fn write_each(&mut self, count: usize, make: Make) -> Result<(), ArtifactError> {
        let at_once = 2 * rayon::current_num_threads();
        let mut firsts = (0..count).step_by(at_once);
        firsts.try_for_each(|first| self.advance(first..count.min(first + at_once), make))
    }

    fn advance(&mut self, next: Range<usize>, make: Make) -> Result<(), ArtifactError> {
        let Self { path, file, encoder, columns, encoded, .. } = self;
        let encode = |index| columns.encode(&make(index)?).map_err(ArtifactError::write(path));
        let write = |chunk| encoder.chunk(chunk, |bytes| file.write_all(bytes));
        let (written, made) = rayon::join(
            || encoded.drain(..).try_for_each(write),
            || next.into_par_iter().map(encode).collect::<Vec<_>>(),
        );
        written.map_err(ArtifactError::write(path))?;
        *encoded = made.into_iter().collect::<Result<_, _>>()?;
        Ok(())
    }

    pub fn seal(mut self, kind: &str, origin: &Origin) -> Result<Sealed, ArtifactError> {
        // Empty chunks are not written, so this only brings out those that wait.
        self.write(&Table::new())?;
        let footer = self.encoder.footer(FORMAT_VERSION, kind, origin, &self.header);
        let (bytes, checksum) = footer.map_err(ArtifactError::write(&self.path))?;
        self.file.write_all(&bytes).map_err(ArtifactError::write(&self.path))?;
        Ok(Sealed { file: self.file, checksum })
    }
}

/// A complete artifact under its temporary name. Files that belong together are all sealed
/// before any is committed, so that a full disk replaces none.
#[must_use = "the file is discarded unless committed"]
pub struct Sealed {
    file: PendingFile,
    pub checksum: String,
}

impl Sealed {
    pub fn table(
        path: &Path,
        kind: &str,
        origin: &Origin,
        table: &Table,
        packing: Packing,
    ) -> Result<Self, ArtifactError> {
        let mut writer = ArtifactWriter::create(path, table, packing)?;
        writer.write(table)?;
        writer.seal(kind, origin)
    }

    pub fn state<T: Stored>(
        path: &Path,
        origin: &Origin,
        state: &T,
    ) -> Result<Self, ArtifactError> {
        Self::table(path, T::KIND, origin, &state.to_table(), Packing::CompressedText)
    }

    /// Gives the file its name, and returns its checksum.
    pub fn commit(self) -> Result<String, ArtifactError> {
        self.file.commit().map(|()| self.checksum)
    }
}

/// The bytes of an artifact of these chunks. `like` gives the columns and the header.
pub(crate) fn encode(
    kind: &str,
    origin: &Origin,
    like: &Table,
    chunks: impl Iterator<Item = Table>,
) -> Result<Vec<u8>, ParquetError> {
    let (mut encoder, columns) = Encoder::new(like, Packing::Plain)?;
    let mut bytes = Vec::new();
    for chunk in chunks {
        encoder.chunk(columns.encode(&chunk)?, |chunk| bytes.write_all(chunk))?;
    }
    bytes.extend(encoder.footer(FORMAT_VERSION, kind, origin, like.raw_header())?.0);
    Ok(bytes)
}

/// Artifacts record fingerprints, so these two stay as they are, whatever becomes of the format.
const FINGERPRINT_FORMAT: u32 = 1;
const FINGERPRINT_ORIGIN: &str =
    r#"{"stage":"","settings":{},"inputs":{},"seed":null,"sample":false}"#;

/// A checksum of a table's content, without writing it.
pub fn fingerprint(table: &Table) -> String {
    let encode = || {
        let (mut encoder, columns) = Encoder::new(table, Packing::Plain)?;
        encoder.chunk(columns.encode(table)?, |_| Ok(()))?;
        let origin: &RawValue = serde_json::from_str(FINGERPRINT_ORIGIN).expect("it is JSON");
        encoder.footer(FINGERPRINT_FORMAT, "", origin, table.raw_header())
    };
    encode().expect("every column type of a table can be encoded in memory").1
}
