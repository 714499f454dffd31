//! Output that appears whole or not at all.
//!
//! It is written as `.NAME.partial` beside its target, under a lock. The name is fixed so that
//! two runs into one target meet at the lock, and so that a run clears what a killed one left.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::fs::{CWD, RenameFlags, renameat_with};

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

fn remove(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

/// The locked temporary name of one target. Dropped unpublished, it is removed.
struct Claim {
    target: PathBuf,
    partial: PathBuf,
    handle: File,
}

impl Claim {
    fn take(path: &Path, create: fn(&Path) -> io::Result<File>) -> Result<Self, ArtifactError> {
        let failed = ArtifactError::write::<io::Error>(path);
        // Through a link, the file to replace is the one that it points to.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(&failed)?;
        let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(failed(ErrorKind::InvalidFilename.into()));
        };
        let partial = folder.join(OsString::from_iter([".".as_ref(), name, ".partial".as_ref()]));
        fs::create_dir_all(folder).map_err(&failed)?;

        let mut registered = unfinished();
        if let Ok(left_behind) = File::open(&partial) {
            lock(&left_behind, &partial, path)?;
            remove(&partial).map_err(&failed)?;
        }
        let handle = create(&partial).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => ArtifactError::Busy { path: path.to_owned() },
            _ => failed(error),
        })?;
        lock(&handle, &partial, path)?;
        registered.push(partial.clone());
        drop(registered);

        let claim = Self { target, partial, handle };
        if let Ok(earlier) = claim.target.metadata() {
            // What its owner made private stays private.
            claim.handle.set_permissions(earlier.permissions()).map_err(&failed)?;
        }
        Ok(claim)
    }

    fn publish(self, rename: fn(&Path, &Path) -> io::Result<()>) -> Result<(), ArtifactError> {
        let failed = ArtifactError::write::<io::Error>(&self.target);
        self.handle.sync_all().map_err(&failed)?;
        let mut registered = unfinished();
        rename(&self.partial, &self.target).map_err(&failed)?;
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

fn lock(handle: &File, partial: &Path, target: &Path) -> Result<(), ArtifactError> {
    // Between our opening and locking it, its owner may have published it.
    let still_partial = || match (handle.metadata(), partial.symlink_metadata()) {
        (Ok(locked), Ok(named)) => locked.ino() == named.ino(),
        _ => false,
    };
    match handle.try_lock() {
        Ok(()) if still_partial() => Ok(()),
        Ok(()) | Err(TryLockError::WouldBlock) => {
            Err(ArtifactError::Busy { path: target.to_owned() })
        }
        Err(TryLockError::Error(error)) => Err(ArtifactError::write(target)(error)),
    }
}

/// A file that replaces its target on [`commit`](Self::commit), and otherwise leaves no trace.
pub struct PendingFile {
    claim: Claim,
    /// The bytes that the system has not yet been told to write out.
    held: Range<u64>,
}

impl PendingFile {
    pub fn create(path: &Path) -> Result<Self, ArtifactError> {
        Self::claim(path, |partial| File::create_new(partial))
    }

    /// A file that only its owner may read, whatever the one that it replaces allowed.
    pub fn create_private(path: &Path) -> Result<Self, ArtifactError> {
        const OWNER_ONLY: u32 = 0o600;
        let file = Self::claim(path, |partial| {
            File::options().write(true).create_new(true).mode(OWNER_ONLY).open(partial)
        })?;
        let restricted = file.claim.handle.set_permissions(PermissionsExt::from_mode(OWNER_ONLY));
        restricted.map(|()| file).map_err(ArtifactError::write(path))
    }

    fn claim(path: &Path, create: fn(&Path) -> io::Result<File>) -> Result<Self, ArtifactError> {
        if path.exists() && !path.is_file() {
            return Err(ArtifactError::InTheWay {
                path: path.to_owned(),
                expected: "a plain file",
            });
        }
        Claim::take(path, create).map(|claim| Self { claim, held: 0..0 })
    }

    pub fn commit(self) -> Result<(), ArtifactError> {
        self.claim.publish(|partial, target| fs::rename(partial, target))
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.claim.handle.write(bytes)?;
        self.held.end += written as u64;
        if self.held.end - self.held.start >= WRITE_OUT_BYTES {
            start_writing_out(&self.claim.handle, &self.held);
            self.held.start = self.held.end;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.claim.handle.flush()
    }
}

/// Lets the disk work meanwhile, so that little is left to wait for at the commit.
#[cfg(target_os = "linux")]
fn start_writing_out(file: &File, bytes: &Range<u64>) {
    // Linux starts to write changed pages on this advice, and keeps them. A refusal costs only time.
    let length = std::num::NonZeroU64::new(bytes.end - bytes.start);
    let _ = rustix::fs::fadvise(file, bytes.start, length, rustix::fs::Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
fn start_writing_out(_: &File, _: &Range<u64>) {}

impl Seek for PendingFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.claim.handle.seek(position)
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
        Claim::take(path, |partial| fs::create_dir(partial).and_then(|()| File::open(partial)))
            .map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0.partial
    }

    pub fn commit(self) -> Result<(), ArtifactError> {
        self.0.publish(replace_folder)
    }
}

fn replace_folder(new: &Path, target: &Path) -> io::Result<()> {
    if !target.exists() {
        return fs::rename(new, target);
    }
    let mut old = new.to_owned();
    if renameat_with(CWD, new, CWD, target, RenameFlags::EXCHANGE).is_err() {
        // Network file systems cannot swap two names in one step.
        old.set_extension("replaced");
        let _ = fs::remove_dir_all(&old);
        fs::rename(target, &old)?;
        fs::rename(new, target).or_else(|error| fs::rename(&old, target).and(Err(error)))?;
    }
    // The new folder is in place, so a failure to tidy is not a failure to write.
    let _ = fs::remove_dir_all(old);
    Ok(())
}

/// Keeps a second run out of a folder that receives several files.
pub struct FolderLock(#[expect(dead_code, reason = "held for its lock")] File);

impl FolderLock {
    pub fn acquire(folder: &Path) -> Result<Self, ArtifactError> {
        let opened = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
        let real = opened.map_err(ArtifactError::write(folder))?;
        let handle = File::open(&real).map_err(ArtifactError::write(folder))?;
        lock(&handle, &real, folder).map(|()| Self(handle))
    }
}
