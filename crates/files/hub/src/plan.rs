use std::fmt;
use std::io::{Read, Write};
use std::path::PathBuf;

use bronca_artifact::{ArtifactError, PendingFile};
use ring::digest::{Context, SHA256};

use crate::HubError;
use crate::client::Client;

/// Where an encoder will be, and what has to be downloaded first. It displays as a sentence.
pub struct Plan {
    pub(crate) client: Client,
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    pub(crate) downloads: Vec<Download>,
}

pub struct Download {
    pub file: &'static str,
    pub url: String,
    pub bytes: u64,
    pub sha256: Option<String>,
}

impl Plan {
    /// Zero when nothing is missing.
    pub fn bytes(&self) -> u64 {
        self.downloads.iter().fold(0, |total, download| total.saturating_add(download.bytes))
    }

    /// Returns the encoder's folder. `progress` is told the bytes so far, and `false` stops it.
    pub fn fetch(&self, progress: &mut dyn FnMut(u64) -> bool) -> Result<PathBuf, HubError> {
        let mut done = 0;
        for download in &self.downloads {
            self.fetch_one(download, &mut |bytes| progress(done + bytes))?;
            done += download.bytes;
        }
        Ok(self.folder.clone())
    }

    /// A file gets its name only once it is whole.
    fn fetch_one(
        &self,
        download: &Download,
        progress: &mut dyn FnMut(u64) -> bool,
    ) -> Result<(), HubError> {
        let (url, path) = (&download.url, self.folder.join(download.file));
        let unwritable = |source| HubError::Write { path: path.clone(), source };
        let refused = |error| match error {
            ArtifactError::Busy { path } => HubError::Busy(path),
            ArtifactError::Write { source, .. } => unwritable(source),
            other => unwritable(other.into()),
        };
        let mut partial = PendingFile::create(&path).map_err(refused)?;
        let mut body = self.client.open(url)?.take(download.bytes.saturating_add(1));
        let (mut buffer, mut hash, mut received) = (vec![0; 1 << 18], Context::new(&SHA256), 0);
        loop {
            let count = body.read(&mut buffer).map_err(|error| HubError::transfer(url, error))?;
            if count == 0 {
                break;
            }
            hash.update(&buffer[..count]);
            partial.write_all(&buffer[..count]).map_err(|error| unwritable(error.into()))?;
            received += count as u64;
            if !progress(received) {
                return Err(HubError::Stopped);
            }
        }
        let digest: String =
            hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        if received != download.bytes || download.sha256.as_ref().is_some_and(|sum| *sum != digest)
        {
            return Err(HubError::transfer(url, "its size or checksum is not the one announced"));
        }
        partial.commit().map_err(refused)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, client, downloads, .. } = self;
        let folder = self.folder.display();
        if downloads.is_empty() {
            return write!(out, "{name} needs no download: it is in {folder}");
        }
        let files = downloads.iter().map(|download| download.file).collect::<Vec<_>>().join(", ");
        let (megabytes, endpoint) = (self.bytes().div_ceil(1_000_000), &client.endpoint);
        write!(out, "downloading {name} ({megabytes} MB: {files}) from {endpoint} into {folder}")
    }
}
