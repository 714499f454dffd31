//! The files in a zip, each unpacked as it is read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use zip::ZipArchive;

use super::Supply;
use super::feed::Feed;
use crate::error::{Problem, decode};
use crate::unpacking::UnpackLimit;

const KIND: &str = "zip archive or workbook";

pub struct Archive(ZipArchive<SharedFile>);

pub struct ZipEntry {
    pub name: String,
    /// Its share of the archive's limit, for when it is packed again inside.
    pub limit: UnpackLimit,
    archive: ZipArchive<SharedFile>,
    index: usize,
}

impl Archive {
    pub fn open(file: &File) -> Result<Self, Problem> {
        let length = file.metadata()?.len();
        let shared = SharedFile { file: Arc::new(file.try_clone()?), length, position: 0 };
        decode(KIND, || ZipArchive::new(shared)).map(Self)
    }

    pub fn is_workbook(&self) -> bool {
        ["content.xml", "[Content_Types].xml"].iter().any(|it| self.0.index_for_name(it).is_some())
    }

    /// Those that are `wanted` count towards the limit. The library refuses one that outgrows its
    /// declared size.
    pub fn files(
        self,
        name: &str,
        limit: UnpackLimit,
        is_wanted: impl Fn(&Supply) -> bool,
    ) -> Result<Vec<(PathBuf, Supply)>, Problem> {
        let (mut files, mut sizes) = (Vec::new(), Vec::new());
        for index in 0..self.0.len() {
            let entry = decode(KIND, || self.0.by_index_data(index))?;
            let path = decode(KIND, || entry.name())?.replace('\\', "/");
            if entry.is_file() {
                let (name, archive) = (format!("{name}/{path}"), self.0.clone());
                let supply = Supply::InZip(ZipEntry { name, limit, archive, index });
                sizes.push(if is_wanted(&supply) { entry.size() } else { 0 });
                files.push((PathBuf::from(path.trim_start_matches("./")), supply));
            }
        }
        let total = sizes.iter().copied().fold(0, u64::saturating_add);
        limit.check_stream(total)?;
        for ((_, supply), size) in files.iter_mut().zip(sizes) {
            if let Supply::InZip(entry) = supply {
                entry.limit = limit.share(size, total);
            }
        }
        Ok(files)
    }
}

impl ZipEntry {
    /// The library's reader borrows its archive, so both live on a thread.
    pub(super) fn open(&self) -> Feed {
        let (mut archive, index) = (self.archive.clone(), self.index);
        Feed::of(move |sender| Feed::pump(&mut archive.by_index(index)?, sender))
    }
}

/// A file with a position of its own, so that several entries can be open at once.
#[derive(Clone)]
struct SharedFile {
    file: Arc<File>,
    length: u64,
    position: u64,
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.length.saturating_sub(self.position).min(buffer.len() as u64);
        bronca_platform::read_exact_at(&self.file, &mut buffer[..count as usize], self.position)?;
        self.position += count;
        Ok(count as usize)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
