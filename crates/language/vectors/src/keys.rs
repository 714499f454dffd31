//! Words share their table with two other kinds of row, whose keys start with a space.

use xxhash_rust::xxh3::xxh3_64;

pub(crate) fn bucket_key(bucket: u32) -> String {
    format!(" {bucket}")
}

pub(crate) fn is_bucket(key: &str) -> bool {
    key.strip_prefix(' ').is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Stands for a word that too few posts share for a model to spell it out. Tables are sorted by
/// key, so the row's place tells nothing of the word either.
pub(crate) fn fingerprint_key(word: &str) -> String {
    format!(" #{:016x}", xxh3_64(word.as_bytes()))
}

pub(crate) fn is_word(key: &str) -> bool {
    !key.is_empty() && !key.starts_with(' ')
}
