//! Texts as rows of a small table of word vectors: what the networks read.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::layout::add_scaled;

/// A single post is not worth waking another thread for.
const WORDS_A_TASK: usize = 64;

/// Texts whose words are indices into `vectors`, which holds each distinct word once.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequences {
    pub dimensions: usize,
    /// `[words, dimensions]`, in order of first appearance.
    pub vectors: Vec<f32>,
    pub texts: Vec<Vec<u32>>,
}

impl Sequences {
    /// Calls `vector`, which must return `dimensions` values, once for each distinct word.
    pub fn encode<'a, E: Send>(
        texts: impl Iterator<Item = impl Iterator<Item = &'a str>>,
        dimensions: usize,
        vector: impl Fn(&str) -> Result<Vec<f32>, E> + Sync,
    ) -> Result<Self, E> {
        let (mut distinct, mut seen) = (Vec::new(), HashMap::default());
        let mut index_of = |word: &'a str| {
            *seen.entry(word).or_insert_with(|| {
                distinct.push(word);
                distinct.len() as u32 - 1
            })
        };
        let texts = texts.map(|words| words.map(&mut index_of).collect()).collect();
        let found = distinct.par_iter().with_min_len(WORDS_A_TASK).map(|word| vector(word));
        let mut vectors = Vec::with_capacity(distinct.len() * dimensions);
        for values in found.collect::<Vec<_>>() {
            let values = values?;
            assert_eq!(values.len(), dimensions, "the length of a word's vector");
            vectors.extend(values);
        }
        Ok(Self { dimensions, vectors, texts })
    }

    /// The vector of one of the indices in `texts`.
    pub fn vector(&self, word: u32) -> &[f32] {
        &self.vectors[word as usize * self.dimensions..][..self.dimensions]
    }

    /// Each text's mean word vector; zeros for an empty text.
    pub fn means(&self) -> Vec<Vec<f32>> {
        self.texts.par_iter().map(|text| self.mean(text)).collect()
    }

    fn mean(&self, text: &[u32]) -> Vec<f32> {
        let mut mean = vec![0.0; self.dimensions];
        for &word in text {
            add_scaled(&mut mean, 1.0 / text.len() as f32, self.vector(word));
        }
        mean
    }
}
