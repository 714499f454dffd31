//! Where the bytes come from: a file, a pipe or memory, gzipped or not.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use crate::unpacking::UnpackLimit;

pub type Stream = Box<dyn Read + Send>;

pub enum Supply {
    StandardInput,
    Path(PathBuf),
    Memory { name: String, bytes: &'static [u8] },
}

/// A supply's content, with gzip undone.
pub struct Opened {
    pub stream: Stream,
    /// The first bytes of `stream`, which still holds them.
    pub magic: Vec<u8>,
    gzipped: bool,
}

impl Supply {
    pub fn at(path: &Path) -> Self {
        if path == Path::new("-") { Self::StandardInput } else { Self::Path(path.to_owned()) }
    }

    pub fn name(&self) -> String {
        match self {
            Self::StandardInput => "standard input".to_owned(),
            Self::Path(path) => path.display().to_string(),
            Self::Memory { name, .. } => name.clone(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            _ => None,
        }
    }

    /// In lower case, looking past `.gz`.
    pub fn extension(&self) -> String {
        let name = self.name().to_lowercase();
        let extension = Path::new(name.trim_end_matches(".gz")).extension();
        extension.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn can_reopen(&self) -> bool {
        matches!(self, Self::Memory { .. }) || self.path().is_some_and(Path::is_file)
    }

    pub fn open(&self, limit: UnpackLimit) -> io::Result<Opened> {
        let (magic, stream) = peek(match self {
            Self::StandardInput => Box::new(io::stdin()),
            Self::Path(path) => Box::new(File::open(path)?),
            Self::Memory { bytes, .. } => Box::new(*bytes),
        })?;
        if !magic.starts_with(b"\x1f\x8b") {
            return Ok(Opened { stream, magic, gzipped: false });
        }
        let (magic, stream) = peek(Box::new(limit.stream(MultiGzDecoder::new(stream))))?;
        Ok(Opened { stream, magic, gzipped: true })
    }

    /// For formats that are read from their end. A copy stops after `limit` bytes.
    pub fn seekable(&self, opened: Opened, limit: u64) -> io::Result<File> {
        match self.path() {
            Some(path) if self.can_reopen() && !opened.gzipped => File::open(path),
            _ => spool(opened.stream.take(limit)),
        }
    }
}

/// Copies a stream to a temporary file that has no name, so that nothing can be left behind.
pub fn spool(mut stream: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    file.rewind()?;
    Ok(file)
}

fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut magic = Vec::new();
    stream.by_ref().take(8).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(stream))))
}
