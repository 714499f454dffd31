use std::fs::File;
use std::io;
use std::path::Path;

use crate::system;

/// Keeps other runs out until it is dropped, or its process ends in any way. Readers are not held
/// up. Taking one that is held fails with [`io::ErrorKind::WouldBlock`].
pub struct Lock(#[expect(dead_code, reason = "held for its lock")] File);

#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Usual,
    /// On Windows this is the same as `Usual`: a file has the rights that its folder gives.
    OwnerOnly,
}

impl Lock {
    /// Locks a folder that exists.
    pub fn folder(path: &Path) -> io::Result<Self> {
        system::lock_folder(path).map(Self)
    }

    /// Makes an empty file in place of whatever a killed run left at `path`.
    pub fn new_file(path: &Path, readers: Readers) -> io::Result<(Self, File)> {
        system::create_locked_file(path, readers).map(|(lock, file)| (Self(lock), file))
    }

    /// The same for a folder.
    pub fn new_folder(path: &Path) -> io::Result<Self> {
        system::create_locked_folder(path).map(Self)
    }
}
