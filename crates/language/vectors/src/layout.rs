//! How a word's vector is found in a table of rows, wherever that table is kept.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Sequences;
use crate::keys::{bucket_key, fingerprint_key, is_word};
use crate::limits::MAX_DIMENSIONS;
use crate::subwords::Subwords;

/// All that is needed, besides the rows, to give any word a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    #[serde(deserialize_with = "bounded_dimensions")]
    pub dimensions: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subwords: Option<Subwords>,
}

impl Layout {
    /// The word's own row; else the mean of its subwords' rows, a missing one counting as zeros;
    /// else zeros. `row` looks up a key of [`WordVectors::rows`](crate::WordVectors::rows).
    pub fn vector<'a, E>(
        &self,
        word: &str,
        mut row: impl FnMut(&str) -> Result<Option<&'a [f32]>, E>,
    ) -> Result<Vec<f32>, E> {
        let mut vector = vec![0.0; self.dimensions];
        if !is_word(word) {
            return Ok(vector);
        }
        let own = match row(word)? {
            None => row(&fingerprint_key(word))?,
            spelled_out => spelled_out,
        };
        if let Some(own) = own {
            add_scaled(&mut vector, 1.0, own);
        } else if let Some(subwords) = self.subwords {
            let mut buckets = subwords.buckets_of(word);
            let total = buckets.len() as f32;
            // A drawn-out word repeats its n-grams: fetch each once.
            buckets.sort_unstable();
            for repeats in buckets.chunk_by(u32::eq) {
                if let Some(values) = row(&bucket_key(repeats[0]))? {
                    add_scaled(&mut vector, repeats.len() as f32 / total, values);
                }
            }
        }
        Ok(vector)
    }

    /// Encodes texts, giving each distinct word its [`vector`](Self::vector).
    pub fn encode<'a, 'b, E: Send>(
        &self,
        texts: impl Iterator<Item = impl Iterator<Item = &'b str>>,
        row: impl Fn(&str) -> Result<Option<&'a [f32]>, E> + Sync,
    ) -> Result<Sequences, E> {
        Sequences::encode(texts, self.dimensions, |word| self.vector(word, &row))
    }
}

pub(crate) fn add_scaled(total: &mut [f32], weight: f32, values: &[f32]) {
    for (total, value) in total.iter_mut().zip(values) {
        *total += weight * value;
    }
}

fn bounded_dimensions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    match usize::deserialize(deserializer)? {
        dimensions @ 1..=MAX_DIMENSIONS => Ok(dimensions),
        other => Err(D::Error::custom(format!("{other} dimensions, not 1 to {MAX_DIMENSIONS}"))),
    }
}
