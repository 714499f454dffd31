//! Windows. `unix.rs` describes each item.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use crate::nvidia::Layout;
use crate::{Readers, remove};

pub const HOME_VARIABLE: &str = "USERPROFILE";

pub(crate) const NVIDIA: Layout = Layout {
    driver: "nvcuda.dll",
    nvrtc: ["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"],
    builtins_start: "nvrtc-builtins64_",
    in_toolkit: &["bin/x64", "bin", "Library/bin"],
    in_wheels: &["nvidia/cu13/bin/x86_64", "nvidia/cuda_nvrtc/bin"],
    toolkit: None,
};

const ERROR_TOO_MANY_OPEN_FILES: i32 = 4;
const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;
const WSAEMFILE: i32 = 10024;
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

/// Virus scanners and the search index hold a new file open for a moment.
const PAUSES_BEFORE_RENAMING_AGAIN_MS: [u64; 5] = [10, 40, 150, 500, 1500];

pub fn read_exact_at(file: &File, mut bytes: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !bytes.is_empty() {
        let count = file.seek_read(bytes, offset)?;
        if count == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        bytes = &mut bytes[count..];
        offset += count as u64;
    }
    Ok(())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut pauses = PAUSES_BEFORE_RENAMING_AGAIN_MS.into_iter();
    loop {
        match fs::rename(from, to) {
            Err(error) if has_code(&error, [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION]) => {
                let Some(pause) = pauses.next() else {
                    let advice = format!("{error}: close any program that has it open");
                    return Err(io::Error::new(error.kind(), advice));
                };
                std::thread::sleep(Duration::from_millis(pause));
            }
            outcome => return outcome,
        }
    }
}

pub(crate) fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// NTFS journals a folder's entries by itself.
pub(crate) fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn start_writing_out(_: &File, _: &Range<u64>) {}

/// A new file has the rights that its folder gives.
pub fn inherit_permissions(_: &Path, _: &Path) -> io::Result<()> {
    Ok(())
}

/// Each user has a temporary folder of their own.
pub fn private_folder() -> io::Result<TempDir> {
    tempfile::tempdir()
}

pub(crate) fn lock_folder(path: &Path) -> io::Result<File> {
    lock(&path.join(".bronca"))
}

pub(crate) fn create_locked_file(path: &Path, _: Readers) -> io::Result<(File, File)> {
    Ok((lock_and_clear(path)?, File::create_new(path)?))
}

pub(crate) fn create_locked_folder(path: &Path) -> io::Result<File> {
    let lock = lock_and_clear(path)?;
    fs::create_dir(path).map(|()| lock)
}

fn lock_and_clear(path: &Path) -> io::Result<File> {
    let lock = lock(path)?;
    if path.exists() {
        remove(path)?;
    }
    Ok(lock)
}

/// A folder cannot be locked, and a file's lock would keep its readers out. So the lock is the file
/// `PATH.lock`, which only one process can have open, and which goes when that closes it or dies.
fn lock(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    options.open(path.with_added_extension("lock")).map_err(|error| {
        if has_code(&error, [ERROR_SHARING_VIOLATION]) {
            ErrorKind::WouldBlock.into()
        } else {
            error
        }
    })
}

pub fn on_each_interrupt(handler: fn()) -> io::Result<()> {
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

pub fn is_out_of_files(error: &io::Error) -> bool {
    has_code(error, [ERROR_TOO_MANY_OPEN_FILES, WSAEMFILE])
}

pub fn standard_output_path() -> Option<PathBuf> {
    None
}

fn has_code<const N: usize>(error: &io::Error, codes: [i32; N]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}
