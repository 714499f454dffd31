//! A caller's bound on what a packed file may grow to, applied before the bytes are kept anywhere.

use std::fs::File;
use std::io::{self, Read, Seek};

use bronca_platform::read_exact_at;

use crate::error::Problem;
use crate::limits;

/// XML and columns spell a table out at greater length than CSV does.
const TABLE_GROWTH: u64 = 4;

/// The most bytes that gzip, Zstandard or a zip may give. By default there is no bound.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnpackLimit(pub Option<u64>);

#[derive(Debug, thiserror::Error)]
#[error("unpacks to more than the limit of {} MiB", .0 >> 20)]
pub struct Overgrown(u64);

impl UnpackLimit {
    /// The most bytes that a workbook, a Parquet file or an Arrow file may hold once unpacked.
    pub fn table_bytes(self) -> u64 {
        self.0.map_or(u64::MAX, |bytes| bytes.saturating_mul(TABLE_GROWTH))
    }

    pub(crate) fn stream(self, stream: impl Read) -> impl Read {
        Bounded { stream, read: 0, limit: self.0.unwrap_or(u64::MAX) }
    }

    pub(crate) fn check_stream(self, bytes: u64) -> Result<(), Problem> {
        let passed = self.0.filter(|limit| bytes > *limit);
        passed.map_or(Ok(()), |limit| Err(Problem::Overgrown(Overgrown(limit))))
    }

    pub(crate) fn share(self, part: u64, whole: u64) -> Self {
        let share = |limit| u128::from(limit) * u128::from(part) / u128::from(whole.max(1));
        Self(self.0.map(|limit| share(limit) as u64))
    }

    pub(crate) fn check_table(self, bytes: u64) -> Result<(), Problem> {
        Self(Some(self.table_bytes())).check_stream(bytes)
    }

    /// A workbook is held in memory, so it always has a limit.
    pub(crate) fn check_workbook(self, bytes: u64) -> Result<(), Problem> {
        self.check_table(bytes)?;
        if bytes > limits::WORKBOOK_BYTES as u64 { Err(Problem::LargeWorkbook) } else { Ok(()) }
    }

    /// Goes through the messages from `start` on. Each packed buffer begins with its full length.
    pub(crate) fn check_arrow(self, mut file: &File, mut start: u64) -> Result<(), Problem> {
        let mut bytes = 0u64;
        while self.0.is_some()
            && let Some((unpacked, next)) = arrow_message(file, start)
        {
            (bytes, start) = (bytes.saturating_add(unpacked), next);
            self.check_table(bytes)?;
        }
        Ok(file.rewind()?)
    }
}

/// What a message's buffers unpack to, and where the next one starts. Damage is left to the reader.
fn arrow_message(file: &File, start: u64) -> Option<(u64, u64)> {
    let word_at = |at: u64| {
        let mut word = [0; 8];
        read_exact_at(file, &mut word, at).ok().map(|()| i64::from_le_bytes(word))
    };
    // After any padding comes a marker, and then the length of the message's description.
    let start = (start..).step_by(8).take(8).find(|&at| word_at(at) != Some(0))?;
    let length = usize::try_from(word_at(start)? >> 32).ok()?;
    let mut description = vec![0; length.min(limits::ROW_BYTES)];
    read_exact_at(file, &mut description, start + 8).ok()?;
    let message = arrow_ipc::root_as_message(&description).ok()?;
    let body = start + 8 + length as u64;

    let dictionary = || message.header_as_dictionary_batch()?.data();
    let batch = message.header_as_record_batch().or_else(dictionary);
    let packed = batch.filter(|batch| batch.compression().is_some());
    let buffers = packed.and_then(|batch| batch.buffers()).into_iter().flatten();
    let lengths = buffers.filter(|buffer| buffer.length() > 0).filter_map(|buffer| {
        u64::try_from(word_at(body.checked_add_signed(buffer.offset())?)?).ok()
    });
    let next = body.checked_add(message.bodyLength().try_into().ok()?)?;
    Some((lengths.fold(0, u64::saturating_add), next))
}

struct Bounded<R> {
    stream: R,
    read: u64,
    limit: u64,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.read += count as u64;
        if self.read > self.limit {
            Err(io::Error::other(Overgrown(self.limit)))
        } else {
            Ok(count)
        }
    }
}
