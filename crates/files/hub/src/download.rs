//! One file's download. It grows as `FILE.incomplete`, which a later attempt or run goes on from.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use bronca_platform::rename;
use bronca_task::Failure;
use ring::digest::{Context, SHA256};

use crate::HubError;
use crate::client::{Client, Remote};

const BUFFER_BYTES: usize = 1 << 18;

/// Is told how many of the file's bytes are there.
type Progress<'a> = &'a dyn Fn(u64) -> Result<(), Failure>;

pub struct Download {
    pub file: &'static str,
    pub url: String,
    pub remote: Remote,
}

#[derive(PartialEq)]
pub enum Turn {
    Done,
    AnotherRunHasIt,
}

impl Download {
    /// The file gets its name only once it is whole.
    pub fn run(
        &self,
        client: &Client,
        folder: &Path,
        progress: Progress,
    ) -> Result<Turn, HubError> {
        let target = folder.join(self.file);
        let Some(partial) = Incomplete::claim(target.with_added_extension("incomplete"))? else {
            return Ok(Turn::AnotherRunHasIt);
        };
        // Another run may have finished it since we looked.
        if target.is_file() {
            // What was locked may be the very file that it renamed, and so be gone.
            let _ = partial.discard();
            return Ok(Turn::Done);
        }
        while partial.length()? < self.remote.bytes {
            // Only attempts that get no further count as failures.
            let before = partial.length()?;
            client.retry(|| match self.receive(client, &partial, progress) {
                Err(HubError::Transfer { .. }) if partial.length()? > before => Ok(()),
                outcome => outcome,
            })?;
        }
        if !self.matches(&partial.file).map_err(partial.unwritable())? {
            partial.discard()?;
            let reason = "its size or checksum is not the one announced";
            return Err(HubError::transfer(&self.url, reason));
        }
        let renamed = partial.file.sync_all().and_then(|()| rename(&partial.path, &target));
        renamed.map(|()| Turn::Done).map_err(partial.unwritable())
    }

    /// Adds to the file what one request brings.
    fn receive(
        &self,
        client: &Client,
        partial: &Incomplete,
        progress: Progress,
    ) -> Result<(), HubError> {
        let mut length = partial.length()?;
        let body = client.open(&self.url, length)?;
        // One byte too many shows a file that is longer than announced.
        let mut body = body.take((self.remote.bytes - length).saturating_add(1));
        let mut buffer = vec![0; BUFFER_BYTES];
        loop {
            match body.read(&mut buffer).map_err(|error| HubError::transfer(&self.url, error))? {
                0 if length >= self.remote.bytes => return Ok(()),
                0 => return Err(HubError::transfer(&self.url, "it ends too soon")),
                count => {
                    (&partial.file).write_all(&buffer[..count]).map_err(partial.unwritable())?;
                    length += count as u64;
                    progress(length.min(self.remote.bytes)).map_err(HubError::Observer)?;
                }
            }
        }
    }

    fn matches(&self, mut file: &File) -> io::Result<bool> {
        let (mut buffer, mut hash) = (vec![0; BUFFER_BYTES], Context::new(&SHA256));
        file.rewind()?;
        while let count @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..count]);
        }
        let digest: String = hash.finish().as_ref().iter().map(|it| format!("{it:02x}")).collect();
        let Remote { bytes, sha256, .. } = &self.remote;
        Ok(file.metadata()?.len() == *bytes && sha256.as_ref().is_none_or(|sum| *sum == digest))
    }
}

/// Locked against other runs.
struct Incomplete {
    path: PathBuf,
    file: File,
}

impl Incomplete {
    fn claim(path: PathBuf) -> Result<Option<Self>, HubError> {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let file =
            folder.and_then(|()| File::options().create(true).read(true).append(true).open(&path));
        let file = file.map_err(|source| HubError::Write { path: path.clone(), source })?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { path, file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(source)) => Err(HubError::Write { path, source }),
        }
    }

    fn length(&self) -> Result<u64, HubError> {
        Ok(self.file.metadata().map_err(self.unwritable())?.len())
    }

    fn discard(&self) -> Result<(), HubError> {
        fs::remove_file(&self.path).map_err(self.unwritable())
    }

    fn unwritable(&self) -> impl Fn(io::Error) -> HubError {
        |source| HubError::Write { path: self.path.clone(), source }
    }
}
