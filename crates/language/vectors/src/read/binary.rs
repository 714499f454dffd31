//! The .bin format, little-endian: a header, a dictionary, the input matrix (a row for each word,
//! then for each bucket) and the output matrix, which only training needs.

use std::io::{self, BufRead, ErrorKind, Read};
use std::num::NonZeroU32;

use rayon::prelude::*;

use super::{ReadError, declared};
use crate::keys::{bucket_key, is_word};
use crate::layout::add_scaled;
use crate::limits::{MAX_DIMENSIONS, MAX_LINE_BYTES, MAX_ROWS, MAX_SUBWORD_LENGTH, is_usable};
use crate::{Layout, Subwords, WordVectors};

pub(super) const MAGIC: [u8; 4] = 793_712_314_i32.to_le_bytes();
const SUPERVISED: i64 = 3;
/// fastText's word for the end of a line, which has no subwords.
const END_OF_LINE: &str = "</s>";

/// Reads what follows the magic number.
pub(super) fn read(source: &mut dyn BufRead) -> Result<WordVectors, ReadError> {
    let mut file = Fields { source, part: "header" };
    let (layout, buckets) = read_header(&mut file)?;
    let dimensions = layout.dimensions;

    file.part = "dictionary";
    let mut keys = read_words(&mut file)?;

    file.part = "input matrix";
    if file.flag()? {
        return Err(ReadError::Quantised);
    }
    let rows = file.matrix_rows(dimensions)?;
    if rows != keys.len() + buckets {
        return Err(file.damaged());
    }
    let mut values = file.matrix_values(rows, dimensions)?;

    // Read through, unused, so that a file cut anywhere is refused.
    file.part = "output matrix";
    file.flag()?;
    let rows = file.matrix_rows(dimensions)?;
    file.skip(rows as u64 * (dimensions * size_of::<f32>()) as u64)?;

    if let Some(subwords) = layout.subwords {
        mix_in_subwords(&keys, subwords, dimensions, &mut values);
        keys.extend((0..subwords.buckets.get()).map(|bucket| bucket_key(bucket).into()));
    }
    // A classifier may have buckets for word n-grams alone.
    values.truncate(keys.len() * dimensions);
    Ok(WordVectors::new(layout, keys, values))
}

/// The layout, and the number of bucket rows in the input matrix.
fn read_header(file: &mut Fields) -> Result<(Layout, usize), ReadError> {
    let version = file.int32()?;
    if !matches!(version, 11 | 12) {
        return Err(ReadError::Version(version));
    }
    let dimensions = declared("dimensions", file.int32()?, 1, MAX_DIMENSIONS)?;
    file.skip(6 * 4)?; // window, epochs, minimum count, negatives, word n-grams, loss
    let model = file.int32()?;
    let buckets = declared("number of buckets", file.int32()?, 0, MAX_ROWS)?;
    let longest = MAX_SUBWORD_LENGTH.into();
    let min_length = declared("shortest subword", file.int32()?, 0, longest)? as u8;
    let max_length = declared("longest subword", file.int32()?, 0, longest)? as u8;
    file.skip(4 + 8)?; // update rate, sampling threshold

    // Classifiers of format 11 declare subwords that they never used.
    let has_subwords = max_length > 0 && !(version == 11 && model == SUPERVISED);
    let subwords = NonZeroU32::new(buckets as u32).filter(|_| has_subwords);
    let subwords = subwords.map(|buckets| Subwords { min_length, max_length, buckets });
    Ok((Layout { dimensions, subwords }, buckets))
}

/// The dictionary's words, without the labels that follow them in a classifier.
fn read_words(file: &mut Fields) -> Result<Vec<Box<str>>, ReadError> {
    let entries = declared("dictionary size", file.int32()?, 1, MAX_ROWS)?;
    let word_count = declared("number of words", file.int32()?, 1, entries)?;
    file.skip(4 + 8)?; // labels, tokens
    // Only quantising prunes a dictionary; otherwise its pruned size is -1.
    if file.int64()? >= 0 {
        return Err(ReadError::Quantised);
    }
    let mut words = Vec::new();
    for _ in 0..entries {
        words.push(file.word()?);
        file.skip(8 + 1)?; // count, kind
    }
    words.truncate(word_count);
    Ok(words)
}

/// Replaces each word's row by its final vector: the mean of that row and its subwords' rows.
fn mix_in_subwords(words: &[Box<str>], subwords: Subwords, dimensions: usize, values: &mut [f32]) {
    let (word_rows, bucket_rows) = values.split_at_mut(words.len() * dimensions);
    let rows = word_rows.par_chunks_mut(dimensions).zip(words);
    rows.filter(|(_, word)| word.as_ref() != END_OF_LINE).for_each(|(row, word)| {
        let buckets = subwords.buckets_of(word);
        let share = 1.0 / (buckets.len() + 1) as f32;
        row.iter_mut().for_each(|value| *value *= share);
        for bucket in buckets {
            add_scaled(row, share, &bucket_rows[bucket as usize * dimensions..][..dimensions]);
        }
    });
}

/// Reads the file's fields in order, and names the part that it was in when one is missing.
struct Fields<'a> {
    source: &'a mut dyn BufRead,
    part: &'static str,
}

impl Fields<'_> {
    fn flag(&mut self) -> Result<bool, ReadError> {
        match self.bytes()? {
            [0] => Ok(false),
            [1] => Ok(true),
            _ => Err(self.damaged()),
        }
    }

    fn int32(&mut self) -> Result<i64, ReadError> {
        Ok(i32::from_le_bytes(self.bytes()?).into())
    }

    fn int64(&mut self) -> Result<i64, ReadError> {
        Ok(i64::from_le_bytes(self.bytes()?))
    }

    /// fastText takes any bytes for a word, and nobody can mend a .bin file by hand, so a word that
    /// is not UTF-8 is kept with replacement characters.
    fn word(&mut self) -> Result<Box<str>, ReadError> {
        let mut bytes = Vec::new();
        let length = self.source.take(MAX_LINE_BYTES as u64).read_until(0, &mut bytes)?;
        match bytes.strip_suffix(&[0]).map(String::from_utf8_lossy) {
            Some(word) if is_word(&word) => Ok(word.into()),
            None if length < MAX_LINE_BYTES => Err(self.truncated()),
            _ => Err(self.damaged()),
        }
    }

    fn matrix_rows(&mut self, dimensions: usize) -> Result<usize, ReadError> {
        let rows = declared("number of rows", self.int64()?, 0, MAX_ROWS)?;
        if self.int64()? != dimensions as i64 {
            return Err(self.damaged());
        }
        Ok(rows)
    }

    fn matrix_values(&mut self, rows: usize, dimensions: usize) -> Result<Vec<f32>, ReadError> {
        let mut values = Vec::new();
        let mut buffer = vec![[0; size_of::<f32>()]; dimensions];
        for row in 0..rows {
            self.fill(buffer.as_flattened_mut())?;
            values.extend(buffer.iter().copied().map(f32::from_le_bytes));
            if let Some(&value) = values[row * dimensions..].iter().find(|&&v| !is_usable(v)) {
                return Err(ReadError::BadValue { row: row + 1, value });
            }
        }
        Ok(values)
    }

    fn skip(&mut self, bytes: u64) -> Result<(), ReadError> {
        if io::copy(&mut self.source.take(bytes), &mut io::sink())? < bytes {
            return Err(self.truncated());
        }
        Ok(())
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        let mut bytes = [0; N];
        self.fill(&mut bytes)?;
        Ok(bytes)
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<(), ReadError> {
        self.source.read_exact(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => self.truncated(),
            _ => error.into(),
        })
    }

    fn truncated(&self) -> ReadError {
        ReadError::Truncated { part: self.part }
    }

    fn damaged(&self) -> ReadError {
        ReadError::Damaged { part: self.part }
    }
}
