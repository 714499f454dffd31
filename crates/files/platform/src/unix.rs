//! Linux and macOS.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

use crate::nvidia::Layout;
use crate::{Readers, remove};

/// The variable that names the user's home folder.
pub const HOME_VARIABLE: &str = "HOME";

pub(crate) const NVIDIA: Layout = Layout {
    driver: "libcuda.so.1",
    nvrtc: ["libnvrtc.so.13", "libnvrtc.so.12"],
    builtins_start: "libnvrtc-builtins.so.",
    in_toolkit: &["lib64", "lib"],
    in_wheels: &["nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib"],
    toolkit: Some("/usr/local/cuda"),
};

/// Fills `bytes` from `offset` on. Threads may share the file. On Windows this moves its cursor.
pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// Renames a file or a folder. A file replaces its target in one step.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

pub(crate) fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// Lets the disk work meanwhile, so that little is left to wait for when the file is synced.
#[cfg(target_os = "linux")]
pub fn start_writing_out(file: &File, bytes: &Range<u64>) {
    // Linux starts to write changed pages on this advice, and keeps them. A refusal costs only time.
    let length = std::num::NonZeroU64::new(bytes.end - bytes.start);
    let _ = rustix::fs::fadvise(file, bytes.start, length, rustix::fs::Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
pub fn start_writing_out(_: &File, _: &Range<u64>) {}

/// Gives `new` the permissions of `earlier`, if that exists, so that what was private stays so.
pub fn inherit_permissions(new: &Path, earlier: &Path) -> io::Result<()> {
    earlier.metadata().map_or(Ok(()), |earlier| fs::set_permissions(new, earlier.permissions()))
}

/// A temporary folder that other users cannot read.
pub fn private_folder() -> io::Result<TempDir> {
    tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()
}

pub(crate) fn lock_folder(path: &Path) -> io::Result<File> {
    lock(File::open(path)?, &path.canonicalize()?)
}

pub(crate) fn create_locked_file(path: &Path, readers: Readers) -> io::Result<(File, File)> {
    let mode = if readers == Readers::OwnerOnly { 0o600 } else { 0o666 };
    let file =
        create_locked(path, || File::options().write(true).create_new(true).mode(mode).open(path))?;
    Ok((file.try_clone()?, file))
}

pub(crate) fn create_locked_folder(path: &Path) -> io::Result<File> {
    create_locked(path, || fs::create_dir(path).and_then(|()| File::open(path)))
}

fn create_locked(path: &Path, create: impl FnOnce() -> io::Result<File>) -> io::Result<File> {
    if let Ok(left_behind) = File::open(path) {
        let _held = lock(left_behind, path)?;
        remove(path)?;
    }
    match create() {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(ErrorKind::WouldBlock.into()),
        created => lock(created?, path),
    }
}

fn lock(handle: File, path: &Path) -> io::Result<File> {
    handle.try_lock()?;
    // Between our opening and locking it, its owner may have renamed it.
    match (handle.metadata(), path.symlink_metadata()) {
        (Ok(locked), Ok(named)) if locked.ino() == named.ino() => Ok(handle),
        _ => Err(ErrorKind::WouldBlock.into()),
    }
}

/// Calls `handler`, on a thread of its own, at each Ctrl-C or request to end.
pub fn on_each_interrupt(handler: fn()) -> io::Result<()> {
    // Not SIGHUP, which `nohup` must be able to ignore.
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || signals.forever().for_each(|_| handler()));
    Ok(())
}

/// Whether the process or the system can open no more files or sockets.
pub fn is_out_of_files(error: &io::Error) -> bool {
    matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE))
}

/// Where a shell has sent standard output, if the system tells.
pub fn standard_output_path() -> Option<PathBuf> {
    Path::new("/dev/stdout").canonicalize().ok()
}
