//! fastText's character n-grams and their hash buckets.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

const FNV_OFFSET: u32 = 2_166_136_261;
const FNV_PRIME: u32 = 16_777_619;

/// Which character n-grams of `<word>` have vectors, and how many buckets they are hashed into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subwords {
    pub min_length: u8,
    pub max_length: u8,
    pub buckets: NonZeroU32,
}

impl Subwords {
    /// The bucket of each n-gram, repeats included, in fastText's order.
    pub fn buckets_of(&self, word: &str) -> Vec<u32> {
        let marked = format!("<{word}>");
        let mut buckets = Vec::new();
        for (start, _) in marked.char_indices() {
            let mut hash = FNV_OFFSET;
            for (length, character) in (1..=self.max_length).zip(marked[start..].chars()) {
                hash = extend_hash(hash, character);
                let lone_marker = length == 1 && (start == 0 || start == marked.len() - 1);
                if length >= self.min_length && !lone_marker {
                    buckets.push(hash % self.buckets);
                }
            }
        }
        buckets
    }
}

/// FNV-1a, but with each byte sign-extended: every fastText model was trained that way.
fn extend_hash(hash: u32, character: char) -> u32 {
    let mut buffer = [0; 4];
    let bytes = character.encode_utf8(&mut buffer).bytes();
    bytes.fold(hash, |hash, byte| (hash ^ byte as i8 as u32).wrapping_mul(FNV_PRIME))
}
