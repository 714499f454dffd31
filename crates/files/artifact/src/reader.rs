use std::fs::File;
use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_select::concat::concat_batches;
use bronca_table::{Cell, Stored, Table, TableError};
use bytes::{Buf, Bytes};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ProjectionMask};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::contents::Contents;
use crate::metadata::{
    BLANK_CHECKSUM, CHECKSUM_KEY, CREATOR, DESCRIPTION_KEY, Description, FORMAT_KEY,
    replace_checksum,
};
use crate::{ArtifactError, FORMAT_VERSION, Origin, checksum, fingerprint, migration, writer};

const EDITED_CHUNK_ROWS: usize = 4096;

/// An open artifact. Its footer has been checked; each chunk is checked before it is decoded.
pub struct Artifact {
    path: PathBuf,
    pub(crate) contents: Contents,
    parquet: ArrowReaderMetadata,
    /// The format that it was written in.
    format: u32,
    description: Description,
    checksum: String,
    is_edited: bool,
}

impl Artifact {
    pub fn open(path: &Path) -> Result<Self, ArtifactError> {
        Self::of(path, Contents::OnDisk(File::open(path).map_err(ArtifactError::read(path))?))
    }

    /// `path` only names it in messages.
    pub(crate) fn of(path: &Path, contents: Contents) -> Result<Self, ArtifactError> {
        let foreign = || ArtifactError::Foreign { path: path.to_owned() };
        let parquet = contents.footer().map_err(|_| foreign())?;
        let entry = |key: &str| {
            let entries = parquet.metadata().file_metadata().key_value_metadata();
            let found = entries.and_then(|entries| entries.iter().find(|entry| entry.key == key));
            found.and_then(|entry| entry.value.clone()).ok_or_else(foreign)
        };

        // Arrow's writers keep our keys, and add theirs. Damage to one mark leaves the other.
        let has_our_keys = entry(FORMAT_KEY).is_ok() && entry(ARROW_SCHEMA_META_KEY).is_err();
        if parquet.metadata().file_metadata().created_by() != Some(CREATOR) && !has_our_keys {
            return Err(ArtifactError::Resaved { path: path.to_owned() });
        }
        let found = entry(FORMAT_KEY)?.parse().map_err(|_| foreign())?;
        if found > FORMAT_VERSION {
            return Err(ArtifactError::Newer { path: path.to_owned(), found });
        }
        let description = serde_json::from_str(&entry(DESCRIPTION_KEY)?)
            .and_then(|stored| serde_json::from_value(migration::description(found, stored)))
            .map_err(|error| ArtifactError::damaged(path, error))?;
        let checksum = entry(CHECKSUM_KEY)?;
        let (path, format) = (path.to_owned(), found);
        let artifact =
            Self { path, contents, parquet, format, description, checksum, is_edited: false };
        artifact.check_footer()?;
        Ok(artifact)
    }

    /// An artifact in memory, which stands for the edited table at `path` once that is checked.
    pub fn of_edited(
        path: &Path,
        kind: &str,
        origin: &Origin,
        table: &Table,
    ) -> Result<Self, ArtifactError> {
        let (all, rows) = (table.to_batch(), table.rows());
        let chunks = (0..rows).step_by(EDITED_CHUNK_ROWS).map(|first| {
            let chunk = all.slice(first, EDITED_CHUNK_ROWS.min(rows - first));
            Table::from_batch(Default::default(), &chunk)
        });
        Self::of_edited_chunks(path, kind, origin, table, chunks)
    }

    pub(crate) fn of_edited_chunks(
        path: &Path,
        kind: &str,
        origin: &Origin,
        like: &Table,
        chunks: impl Iterator<Item = Table>,
    ) -> Result<Self, ArtifactError> {
        let bytes = writer::encode(kind, origin, like, chunks);
        let bytes = bytes.map_err(|error| ArtifactError::unfit(path, error))?;
        Ok(Self { is_edited: true, ..Self::of(path, Contents::InMemory(bytes.into()))? })
    }

    /// Opens an artifact that has to be of one kind.
    pub fn open_as(path: &Path, kind: &str) -> Result<Self, ArtifactError> {
        Self::open(path)?.require_kind(kind)
    }

    pub(crate) fn require_kind(self, kind: &str) -> Result<Self, ArtifactError> {
        if self.kind() != kind {
            let (found, expected) = (self.description.kind, kind.to_owned());
            return Err(ArtifactError::WrongKind { path: self.path, found, expected });
        }
        Ok(self)
    }

    fn check_footer(&self) -> Result<(), ArtifactError> {
        let mut footer = self.bytes(self.chunk_start(self.chunks()), self.contents.len())?.to_vec();
        let blanked = replace_checksum(&mut footer, &self.checksum, BLANK_CHECKSUM);
        let whole = blanked.is_some() && checksum(&footer) == self.checksum;
        if whole && self.chunks() == self.parquet.metadata().num_row_groups() {
            Ok(())
        } else {
            Err(self.damaged("its checksum differs"))
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn kind(&self) -> &str {
        &self.description.kind
    }

    pub fn origin(&self) -> &Origin {
        &self.description.origin
    }

    pub fn checksum(&self) -> &str {
        &self.checksum
    }

    /// Whether it stands for a table that another program saved.
    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.parquet.schema().fields().iter().map(|field| field.name().as_str())
    }

    pub fn header<T: DeserializeOwned>(&self) -> Result<T, ArtifactError> {
        T::deserialize(&self.description.header).map_err(|error| self.damaged(error))
    }

    /// The origin of what `stage` makes from this artifact.
    pub fn origin_of(&self, stage: &str) -> Origin {
        let origin = Origin { stage: stage.to_owned(), ..self.origin().clone() };
        origin.with_input(self.kind(), &self.checksum)
    }

    /// Refuses this artifact unless it was made from `input` as that is now.
    pub fn require_made_from(&self, input: &Artifact) -> Result<(), ArtifactError> {
        if self.origin().inputs.get(input.kind()) == Some(&input.checksum) {
            return Ok(());
        }
        Err(ArtifactError::Stale { path: self.path.clone(), input: input.path.clone() })
    }

    /// The very state that an earlier stage applied to these rows, built again from its settings.
    pub fn rebuild<Settings: DeserializeOwned, State: Stored, E>(
        &self,
        stage: &'static str,
        build: impl FnOnce(Settings) -> Result<State, E>,
    ) -> Result<State, ArtifactError> {
        let recorded = self.origin().inputs.get(State::KIND);
        let state = self.origin().settings_of(stage).and_then(|settings| build(settings).ok());
        state
            .filter(|state| recorded == Some(&fingerprint(&state.to_table())))
            .ok_or_else(|| ArtifactError::OtherLists { path: self.path.clone(), stage })
    }

    pub fn chunks(&self) -> usize {
        self.description.chunks.len()
    }

    /// Reads one chunk, and hands it to `decode`, whose complaints are given this file's name.
    pub fn decode_chunk<T>(
        &self,
        index: usize,
        decode: impl FnOnce(&Table) -> Result<T, TableError>,
    ) -> Result<T, ArtifactError> {
        self.decode_batches(&self.batches(index, ProjectionMask::all())?, decode)
    }

    /// The same for every chunk, on all threads, with only the named columns.
    pub fn decode_chunks<T: Send>(
        &self,
        columns: &[&str],
        decode: impl Fn(&Table) -> Result<T, TableError> + Sync,
    ) -> Result<Vec<T>, ArtifactError> {
        let mask = self.mask(columns);
        self.each_chunk(|index| self.decode_batches(&self.batches(index, mask.clone())?, &decode))
    }

    /// A value for each row, which `decode` makes from the named columns.
    pub fn rows<T: Send>(
        &self,
        columns: &[&str],
        decode: impl Fn(&Table) -> Result<Vec<T>, TableError> + Sync,
    ) -> Result<Vec<T>, ArtifactError> {
        Ok(self.decode_chunks(columns, decode)?.into_iter().flatten().collect())
    }

    pub fn column<T: Cell + Send>(&self, name: &str) -> Result<Vec<T>, ArtifactError> {
        self.rows(&[name], |table| table.column(name))
    }

    /// Hands all rows at once to `decode`.
    pub fn decode<T>(
        &self,
        decode: impl FnOnce(&Table) -> Result<T, TableError>,
    ) -> Result<T, ArtifactError> {
        let batches = self.each_chunk(|index| self.batches(index, ProjectionMask::all()))?;
        self.decode_batches(&batches.concat(), decode)
    }

    /// The named columns, whole.
    pub fn table(&self, columns: &[&str]) -> Result<Table, ArtifactError> {
        let mask = self.mask(columns);
        let batches = self.each_chunk(|index| self.batches(index, mask.clone()))?;
        self.decode_batches(&batches.concat(), |table| Ok(table.clone()))
    }

    /// Hands `decode` the columns with no rows.
    pub fn decode_no_rows<T>(
        &self,
        decode: impl FnOnce(&Table) -> Result<T, TableError>,
    ) -> Result<T, ArtifactError> {
        self.decode_batches(&[], decode)
    }

    pub fn load<T: Stored>(&self) -> Result<T, ArtifactError> {
        self.decode(T::from_table)
    }

    fn mask(&self, columns: &[&str]) -> ProjectionMask {
        let places = columns.iter().filter_map(|name| self.parquet.schema().index_of(name).ok());
        ProjectionMask::roots(self.parquet.parquet_schema(), places)
    }

    fn each_chunk<T: Send>(
        &self,
        work: impl Fn(usize) -> Result<T, ArtifactError> + Sync + Send,
    ) -> Result<Vec<T>, ArtifactError> {
        // Gathered before any error is raised, so that threads do not decide which one is.
        (0..self.chunks()).into_par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
    }

    fn decode_batches<T>(
        &self,
        batches: &[RecordBatch],
        decode: impl FnOnce(&Table) -> Result<T, TableError>,
    ) -> Result<T, ArtifactError> {
        let schema = batches.first().map_or(self.parquet.schema(), RecordBatch::schema_ref);
        let batch = concat_batches(schema, batches).map_err(|e| self.damaged(e))?;
        let table = Table::from_batch(self.description.header.clone(), &batch);
        let table = migration::columns(self.format, self.kind(), table);
        table.and_then(|table| decode(&table)).map_err(|error| self.damaged(error))
    }

    fn batches(
        &self,
        index: usize,
        columns: ProjectionMask,
    ) -> Result<Vec<RecordBatch>, ArtifactError> {
        let (start, chunk) = (self.chunk_start(index), &self.description.chunks[index]);
        let bytes = self.bytes(start, chunk.end)?;
        if checksum(&bytes) != chunk.checksum {
            return Err(self.damaged(format!("the checksum of chunk {index} differs")));
        }
        let window = Window { start, bytes };
        let reader =
            ParquetRecordBatchReaderBuilder::new_with_metadata(window, self.parquet.clone())
                .with_row_groups(vec![index])
                .with_projection(columns)
                .with_batch_size(self.parquet.metadata().row_group(index).num_rows() as usize)
                .build()
                .map_err(|error| self.damaged(error))?;
        reader.collect::<Result<_, _>>().map_err(|error| self.damaged(error))
    }

    fn chunk_start(&self, index: usize) -> u64 {
        index.checked_sub(1).map_or(0, |previous| self.description.chunks[previous].end)
    }

    fn bytes(&self, start: u64, end: u64) -> Result<Bytes, ArtifactError> {
        if start > end || end > self.contents.len() {
            return Err(self.damaged("it is shorter than it says"));
        }
        self.contents.read(start..end).map_err(ArtifactError::read(&self.path))
    }

    pub fn damaged(&self, reason: impl ToString) -> ArtifactError {
        match self.is_edited {
            true => ArtifactError::unfit(&self.path, reason),
            false => ArtifactError::damaged(&self.path, reason),
        }
    }
}

/// One checked chunk, addressed as part of its file, so that the decoder sees no other bytes.
struct Window {
    start: u64,
    bytes: Bytes,
}

impl Window {
    fn rest(&self, start: u64, at_least: usize) -> Result<Bytes, ParquetError> {
        if start < self.start || start.saturating_add(at_least as u64) > self.len() {
            return Err(ParquetError::EOF("a column lies outside its chunk".to_owned()));
        }
        Ok(self.bytes.slice((start - self.start) as usize..))
    }
}

impl Length for Window {
    fn len(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }
}

impl ChunkReader for Window {
    type T = bytes::buf::Reader<Bytes>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(self.rest(start, 0)?.reader())
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        Ok(self.rest(start, length)?.slice(..length))
    }
}
