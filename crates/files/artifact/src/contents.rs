//! Where an artifact's bytes are.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;

use bronca_platform::read_exact_at;
use bytes::Bytes;
use parquet::arrow::arrow_reader::ArrowReaderMetadata;
use parquet::errors::ParquetError;
use parquet::file::reader::Length;

const COPIED_AT_ONCE: usize = 1 << 20;

pub(crate) enum Contents {
    OnDisk(File),
    InMemory(Bytes),
}

impl Contents {
    pub fn len(&self) -> u64 {
        match self {
            Self::OnDisk(file) => file.len(),
            Self::InMemory(bytes) => bytes.len() as u64,
        }
    }

    pub fn footer(&self) -> Result<ArrowReaderMetadata, ParquetError> {
        match self {
            Self::OnDisk(file) => ArrowReaderMetadata::load(file, Default::default()),
            Self::InMemory(bytes) => ArrowReaderMetadata::load(bytes, Default::default()),
        }
    }

    /// The range lies within [`len`](Self::len).
    pub fn read(&self, Range { start, end }: Range<u64>) -> io::Result<Bytes> {
        match self {
            Self::OnDisk(file) => {
                let mut bytes = vec![0; (end - start) as usize];
                read_exact_at(file, &mut bytes, start).map(|()| bytes.into())
            }
            Self::InMemory(bytes) => Ok(bytes.slice(start as usize..end as usize)),
        }
    }

    pub fn copy_to(&self, target: &mut impl Write) -> io::Result<()> {
        let length = self.len();
        (0..length).step_by(COPIED_AT_ONCE).try_for_each(|start| {
            target.write_all(&self.read(start..length.min(start + COPIED_AT_ONCE as u64))?)
        })
    }
}
