//! Where the bytes come from: a file, a pipe, a zip or memory, packed or not.

mod feed;
mod zipped;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use bronca_platform::FileId;
use flate2::read::MultiGzDecoder;

pub use zipped::{Archive, ZipEntry};

use crate::options::ReadOptions;
use feed::Feed;

pub type Stream = Box<dyn Read + Send>;

/// How much is read at a time, and so how much a file's layout is judged by.
pub const CHUNK: usize = 256 << 10;
/// Enough for any format's signature.
const MAGIC_BYTES: usize = 8;
/// Reddit's dumps are packed with the longest window that Zstandard has, 2 GiB.
const ZSTD_WINDOW_BITS: u32 = 31;

pub enum Supply {
    StandardInput,
    Path(PathBuf),
    Memory { name: String, bytes: &'static [u8] },
    InZip(ZipEntry),
}

/// A supply's content, with gzip and Zstandard undone.
pub struct Opened {
    pub stream: Stream,
    /// The first bytes of `stream`, which still holds them.
    pub magic: Vec<u8>,
    /// Whether the rest may be long in coming, so that what has come must not wait for it.
    pub is_live: bool,
    is_packed: bool,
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
            Self::InZip(entry) => entry.name.clone(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            _ => None,
        }
    }

    /// In lower case, looking past `.gz` and `.zst`.
    pub fn extension(&self) -> String {
        let name = self.name().to_lowercase();
        let extension =
            Path::new(name.trim_end_matches(".gz").trim_end_matches(".zst")).extension();
        extension.unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn can_reopen(&self) -> bool {
        match self {
            Self::StandardInput => false,
            Self::Path(path) => path.is_file(),
            Self::Memory { .. } | Self::InZip(_) => true,
        }
    }

    fn is_pipe(&self) -> bool {
        !self.can_reopen() && FileId::of_input(self.path().unwrap_or(Path::new("-"))).is_none()
    }

    pub fn open(&self, options: &ReadOptions) -> io::Result<Opened> {
        let (stream, limit): (Stream, _) = match self {
            Self::StandardInput => (Box::new(io::stdin()), options.unpack_limit),
            Self::Path(path) => (Box::new(File::open(path)?), options.unpack_limit),
            Self::Memory { bytes, .. } => (Box::new(*bytes), options.unpack_limit),
            Self::InZip(entry) => (Box::new(entry.open()), entry.limit),
        };
        let opened = match options.is_live && self.is_pipe() {
            true => Opened::live(stream)?,
            false => Opened::whole(stream)?,
        };
        let unpacked: Stream = match opened.magic[..] {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(opened.stream)),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                let mut decoder = zstd::Decoder::new(opened.stream)?;
                decoder.window_log_max(ZSTD_WINDOW_BITS)?;
                Box::new(decoder)
            }
            _ => return Ok(opened),
        };
        Ok(Opened { is_packed: true, ..Opened::whole(Box::new(limit.stream(unpacked)))? })
    }

    /// For formats that are read from their end. A copy stops after `limit` bytes.
    pub fn seekable(&self, opened: Opened, limit: u64) -> io::Result<File> {
        match self.path() {
            Some(path) if self.can_reopen() && !opened.is_packed => File::open(path),
            _ => spool(opened.stream.take(limit)),
        }
    }
}

impl Opened {
    fn whole(mut stream: Stream) -> io::Result<Self> {
        let mut head = Vec::new();
        stream.by_ref().take(MAGIC_BYTES as u64).read_to_end(&mut head)?;
        Ok(Self::after(head, stream, false))
    }

    /// A pipe that ends at once is as good as a file.
    fn live(mut stream: Stream) -> io::Result<Self> {
        let mut feed = Feed::of(move |take| Feed::pump(&mut stream, take));
        let (head, has_ended) = feed.head(MAGIC_BYTES, CHUNK)?;
        Ok(Self::after(head, Box::new(feed), !has_ended))
    }

    fn after(head: Vec<u8>, rest: Stream, is_live: bool) -> Self {
        let magic = head[..head.len().min(MAGIC_BYTES)].to_vec();
        Self { stream: Box::new(Cursor::new(head).chain(rest)), magic, is_live, is_packed: false }
    }
}

/// Copies a stream to a temporary file that has no name, so that nothing can be left behind.
pub fn spool(mut stream: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    file.rewind()?;
    Ok(file)
}
