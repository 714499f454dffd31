//! Compiled kernels, kept in the user's cache folder.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::sources::SOURCES;

/// A file that holds a cubin and then its checksum. The driver trusts an image's own idea of its
/// length, so a damaged one must never reach it.
pub(super) struct Entry {
    folder: PathBuf,
    name: String,
}

impl Entry {
    /// `None` if the user has no home.
    pub fn new(options: &[String], driver_major: i32) -> Option<Self> {
        let folder = bronca_platform::cache_folder()?;
        let mut hash = Xxh3::new();
        SOURCES.iter().for_each(|source| hash.update(source.text.as_bytes()));
        hash.update(options.join(" ").as_bytes());
        let name = format!("kernels-cuda{driver_major}-{:032x}.cubin", hash.digest128());
        Some(Self { folder, name })
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        let bytes = fs::read(self.folder.join(&self.name)).ok()?;
        let (cubin, checksum) = bytes.split_last_chunk()?;
        (xxh3_128(cubin).to_le_bytes() == *checksum).then(|| cubin.to_vec())
    }

    /// A reader that finds the file half written sees a bad checksum, and compiles for itself.
    pub fn write(&self, cubin: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = fs::File::create(self.folder.join(&self.name))?;
        file.write_all(cubin)?;
        file.write_all(&xxh3_128(cubin).to_le_bytes())
    }
}
