//! A table that another program saved, such as pandas, polars or DuckDB.
//!
//! It has lost its metadata and may have other column types, so all is told from its cells.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_select::concat::concat_batches;
use bronca_table::TableError;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::errors::ParquetError;

use crate::{Artifact, ArtifactError};

const BATCH_ROWS: usize = 1 << 16;

/// What a stage was given.
pub enum Given {
    Artifact(Box<Artifact>),
    Edited(EditedTable),
}

impl Given {
    /// An artifact has to be whole and of this kind. Any other Parquet file is an edited table.
    pub fn open(path: &Path, kind: &str) -> Result<Self, ArtifactError> {
        match Artifact::open_as(path, kind) {
            Err(ArtifactError::Resaved { .. }) => EditedTable::read(path).map(Self::Edited),
            opened => opened.map(|artifact| Self::Artifact(artifact.into())),
        }
    }
}

pub struct EditedTable {
    pub path: PathBuf,
    pub rows: RecordBatch,
}

impl EditedTable {
    fn read(path: &Path) -> Result<Self, ArtifactError> {
        let file = File::open(path).map_err(ArtifactError::read(path))?;
        // The decoder trusts some of a file's lengths.
        let decoded = catch_unwind(AssertUnwindSafe(|| decode(file)));
        let decoded = decoded.map_err(|_| ArtifactError::damaged(path, "it cannot be decoded"))?;
        let rows = decoded.map_err(|error| ArtifactError::damaged(path, error))?;
        Ok(Self { path: path.to_owned(), rows })
    }

    /// Hands the rows to `read`, whose complaints are given this file's name.
    pub fn check<T>(
        &self,
        read: impl FnOnce(&RecordBatch) -> Result<T, TableError>,
    ) -> Result<T, ArtifactError> {
        read(&self.rows).map_err(|reason| ArtifactError::unfit(&self.path, reason))
    }
}

fn decode(file: File) -> Result<RecordBatch, ParquetError> {
    // Without the writer's hints, categories and views are read as plain strings and lists.
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let builder = ParquetRecordBatchReaderBuilder::try_new_with_options(file, options)?;
    let schema = builder.schema().clone();
    let batches = builder.with_batch_size(BATCH_ROWS).build()?.collect::<Result<Vec<_>, _>>()?;
    Ok(concat_batches(&schema, &batches)?)
}
