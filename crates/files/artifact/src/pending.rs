//! Output that appears whole or not at all.
//!
//! It is written as `.NAME.partial` beside its target, under a lock. The name is fixed so that
//! two runs into one target meet at the lock, and so that a run clears what a killed one left.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bronca_platform::{
    Lock, Readers, inherit_permissions, real_path, remove, rename, replace_folder,
    start_writing_out,
};

use crate::ArtifactError;

const WRITE_OUT_BYTES: u64 = 2 << 20;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes all unfinished output and ends the process. For a signal handler's thread.
pub fn discard_unfinished_and_exit(status: i32) -> ! {
    // Held to the end, so that no other thread starts or commits a file meanwhile.
    let paths = unfinished();
    for path in paths.iter() {
        let _ = remove(path);
    }
    std::process::exit(status)
}

/// The locked temporary name of one target. Dropped unpublished, it is removed.
struct Claim {
    target: PathBuf,
    partial: PathBuf,
    _lock: Lock,
}

impl Claim {
    fn take<T>(
        path: &Path,
        create: impl FnOnce(&Path) -> io::Result<(Lock, T)>,
    ) -> Result<(Self, T), ArtifactError> {
        let failed = ArtifactError::write::<io::Error>(path);
        // Through a link, the file to replace is the one that it points to.
        let target = real_path(path).or_else(|_| std::path::absolute(path)).map_err(&failed)?;
        let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(failed(ErrorKind::InvalidFilename.into()));
        };
        let partial = folder.join(OsString::from_iter([".".as_ref(), name, ".partial".as_ref()]));
        fs::create_dir_all(folder).map_err(&failed)?;

        let mut registered = unfinished();
        let (lock, created) = create(&partial).map_err(not_locked(path))?;
        registered.push(partial.clone());
        Ok((Self { target, partial, _lock: lock }, created))
    }

    fn inherit_permissions(&self) -> Result<(), ArtifactError> {
        inherit_permissions(&self.partial, &self.target).map_err(ArtifactError::write(&self.target))
    }

    fn publish(self, rename: fn(&Path, &Path) -> io::Result<()>) -> Result<(), ArtifactError> {
        let mut registered = unfinished();
        rename(&self.partial, &self.target).map_err(ArtifactError::write(&self.target))?;
        registered.retain(|path| *path != self.partial);
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut registered = unfinished();
        if let Some(index) = registered.iter().position(|path| *path == self.partial) {
            let _ = remove(&registered.swap_remove(index));
        }
    }
}

fn not_locked(target: &Path) -> impl Fn(io::Error) -> ArtifactError {
    move |error| match error.kind() {
        ErrorKind::WouldBlock => ArtifactError::Busy { path: target.to_owned() },
        _ => ArtifactError::write(target)(error),
    }
}

/// A file that replaces its target on [`commit`](Self::commit), and otherwise leaves no trace.
pub struct PendingFile {
    file: File,
    claim: Claim,
    /// The bytes that the system has not yet been told to write out.
    held: Range<u64>,
}

impl PendingFile {
    pub fn create(path: &Path) -> Result<Self, ArtifactError> {
        let pending = Self::claim(path, Readers::Usual)?;
        pending.claim.inherit_permissions().map(|()| pending)
    }

    /// A file that only its owner may read, whatever the one that it replaces allowed.
    pub fn create_private(path: &Path) -> Result<Self, ArtifactError> {
        Self::claim(path, Readers::OwnerOnly)
    }

    fn claim(path: &Path, readers: Readers) -> Result<Self, ArtifactError> {
        if path.exists() && !path.is_file() {
            return Err(ArtifactError::InTheWay {
                path: path.to_owned(),
                expected: "a plain file",
            });
        }
        let (claim, file) = Claim::take(path, |partial| Lock::new_file(partial, readers))?;
        Ok(Self { file, claim, held: 0..0 })
    }

    pub fn commit(self) -> Result<(), ArtifactError> {
        self.file.sync_all().map_err(ArtifactError::write(&self.claim.target))?;
        drop(self.file);
        self.claim.publish(rename)
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.held.end += written as u64;
        if self.held.end - self.held.start >= WRITE_OUT_BYTES {
            start_writing_out(&self.file, &self.held);
            self.held.start = self.held.end;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for PendingFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

/// Replaces a file with `content`, whole or not at all.
pub fn write_file(path: &Path, content: &[u8]) -> Result<(), ArtifactError> {
    let mut file = PendingFile::create(path)?;
    file.write_all(content).map_err(ArtifactError::write(path))?;
    file.commit()
}

/// A folder that replaces its target on commit. The caller checks that the target may go.
pub(crate) struct PendingFolder(Claim);

impl PendingFolder {
    pub fn create(path: &Path) -> Result<Self, ArtifactError> {
        let (claim, ()) = Claim::take(path, |partial| Ok((Lock::new_folder(partial)?, ())))?;
        claim.inherit_permissions().map(|()| Self(claim))
    }

    pub fn path(&self) -> &Path {
        &self.0.partial
    }

    pub fn commit(self) -> Result<(), ArtifactError> {
        self.0.publish(replace_folder)
    }
}

/// Keeps a second run out of a folder that receives several files.
pub struct FolderLock(#[expect(dead_code, reason = "held for its lock")] Lock);

impl FolderLock {
    pub fn acquire(folder: &Path) -> Result<Self, ArtifactError> {
        fs::create_dir_all(folder).map_err(ArtifactError::write(folder))?;
        Lock::folder(folder).map(Self).map_err(not_locked(folder))
    }
}
