use std::io;
use std::path::Path;

use same_file::Handle;

/// A plain file, equal to itself under any name. A folder, a pipe or a terminal has none.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct FileId(Handle);

impl FileId {
    /// `-` is whatever standard input is.
    pub fn of_input(path: &Path) -> Option<Self> {
        if path == Path::new("-") { Self::plain(Handle::stdin()) } else { Self::of(path) }
    }

    /// `-` is whatever standard output is.
    pub fn of_output(path: &Path) -> Option<Self> {
        if path == Path::new("-") { Self::plain(Handle::stdout()) } else { Self::of(path) }
    }

    fn of(path: &Path) -> Option<Self> {
        // Opening a named pipe would wait for its writer.
        path.is_file().then(|| Handle::from_path(path).ok().map(Self))?
    }

    fn plain(stream: io::Result<Handle>) -> Option<Self> {
        let stream = stream.ok()?;
        stream.as_file().metadata().ok()?.is_file().then_some(Self(stream))
    }
}
