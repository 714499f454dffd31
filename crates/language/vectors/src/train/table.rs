//! Turns trained rows into the finished table.

use std::cmp::Reverse;

use super::Settings;
use super::inputs::Inputs;
use super::matrix::Matrix;
use super::numbered::Word;
use super::whiten::whiten;
use crate::WordVectors;
use crate::keys::{bucket_key, fingerprint_key};

pub(super) fn finish(
    settings: &Settings,
    words: &[Word],
    vectors: &Matrix,
    inputs: &Inputs,
) -> WordVectors {
    let dimensions = settings.dimensions;
    let mut ranked: Vec<_> = words.iter().enumerate().collect();
    ranked.sort_unstable_by_key(|(_, word)| (Reverse(word.count), word.text));

    let mut keys = Vec::new();
    let mut values = Vec::with_capacity((words.len() + inputs.buckets.len()) * dimensions);
    for &(row, word) in &ranked {
        keys.push(match word.sharers.is_readable() {
            true => word.text.into(),
            false => fingerprint_key(word.text).into(),
        });
        values.extend_from_slice(&vectors.row(row)[..dimensions]);
    }
    for (row, &bucket) in (words.len()..).zip(&inputs.buckets) {
        keys.push(bucket_key(bucket).into());
        values.extend_from_slice(&inputs.rows.row(row)[..dimensions]);
    }
    if settings.scale > 0.0 {
        let counts: Vec<_> = ranked.iter().map(|(_, word)| word.count).collect();
        whiten(&mut values, dimensions, &counts, settings.scale as f32);
    }
    WordVectors::new(settings.layout(), keys, values)
}
