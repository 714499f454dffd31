//! fastText's two file formats. Memory grows with the bytes read, never with a declared size.

mod binary;
mod error;
mod text;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

pub use error::{LineProblem, ReadError, UnreadableVectors};

use crate::WordVectors;

/// Reads a user's file. Published vectors keep the accents that Galileo's cleaning strips, so each
/// word is also found without them.
pub fn read_file(path: &Path) -> Result<WordVectors, UnreadableVectors> {
    let file = File::open(path).map_err(ReadError::from);
    let vectors = file.and_then(|file| read(BufReader::new(file)));
    let mut vectors = vectors.map_err(|reason| UnreadableVectors { path: path.into(), reason })?;
    vectors.add_aliases(bronca_text::strip_accents);
    Ok(vectors)
}

/// Reads a .vec or a .bin file, told apart by the magic number that starts the second.
pub fn read(mut source: impl BufRead) -> Result<WordVectors, ReadError> {
    let mut start = Vec::new();
    source.by_ref().take(binary::MAGIC.len() as u64).read_to_end(&mut start)?;
    if start == binary::MAGIC {
        binary::read(&mut source)
    } else {
        text::read(&mut start.chain(source))
    }
}

/// Refuses a size that a file declares unless it lies within `min..=max`.
fn declared(what: &'static str, value: i64, min: usize, max: usize) -> Result<usize, ReadError> {
    let size = usize::try_from(value).ok().filter(|size| (min..=max).contains(size));
    size.ok_or(ReadError::DeclaredSize { what, value, min, max })
}
