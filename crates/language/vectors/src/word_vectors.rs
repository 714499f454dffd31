//! A table of word and subword vectors in memory.

use std::convert::Infallible;

use rayon::prelude::*;

use crate::keys::is_word;
use crate::layout::Layout;

/// Vectors for words and, if the layout has subwords, for their buckets.
#[derive(Clone, Debug, PartialEq)]
pub struct WordVectors {
    layout: Layout,
    /// Sorted by key, each key once. Aliases share a row.
    entries: Vec<Entry>,
    /// `[rows, dimensions]`; words come most frequent first.
    values: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    key: Box<str>,
    row: usize,
}

impl WordVectors {
    /// Takes a key for each row of `values`. A repeated key keeps its first row.
    pub(crate) fn new(layout: Layout, keys: Vec<Box<str>>, values: Vec<f32>) -> Self {
        let entries = keys.into_iter().enumerate().map(|(row, key)| Entry { key, row }).collect();
        let mut vectors = Self { layout, entries, values };
        vectors.sort_keeping_first_rows();
        vectors
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Each word's final vector and each subword bucket's, sorted by the key's bytes.
    /// A bucket's key is a space and its number, and a rare word's is a space, `#` and its hash.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&str, &[f32])> {
        self.entries.iter().map(|entry| (&*entry.key, self.values_of(entry)))
    }

    /// See [`Layout::vector`].
    pub fn vector(&self, word: &str) -> Vec<f32> {
        let Ok(vector) = self.layout.vector(word, |key| Ok::<_, Infallible>(self.row(key)));
        vector
    }

    /// Where `spelling(word)` has no vector, gives it that of the most frequent word so spelled.
    /// This lets unaccented tokens use a file of accented words.
    pub fn add_aliases(&mut self, spelling: impl Fn(&str) -> String) {
        let mut aliases = Vec::new();
        for entry in self.entries.iter().filter(|entry| is_word(&entry.key)) {
            let alias = spelling(&entry.key);
            if alias != *entry.key && is_word(&alias) && self.row(&alias).is_none() {
                aliases.push(Entry { key: alias.into(), row: entry.row });
            }
        }
        self.entries.append(&mut aliases);
        self.sort_keeping_first_rows();
    }

    fn sort_keeping_first_rows(&mut self) {
        self.entries.par_sort_unstable();
        self.entries.dedup_by(|later, earlier| later.key == earlier.key);
    }

    /// The values under a key of [`rows`](Self::rows).
    pub fn row(&self, key: &str) -> Option<&[f32]> {
        let index = self.entries.binary_search_by(|entry| (*entry.key).cmp(key)).ok()?;
        Some(self.values_of(&self.entries[index]))
    }

    fn values_of(&self, entry: &Entry) -> &[f32] {
        &self.values[entry.row * self.layout.dimensions..][..self.layout.dimensions]
    }
}
