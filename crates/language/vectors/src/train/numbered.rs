//! The training text as numbered words.

use bronca_split::Sharers;
use foldhash::HashMap;
use rand::Rng;
use rand::seq::SliceRandom;

use super::{Settings, TrainError};
use crate::keys::is_word;

/// A longer token is noise, and would take thousands of buckets.
const MAX_WORD_BYTES: usize = 200;
/// A longer sentence is cut into pieces, as in fastText, which keeps rounds of a like size.
const MAX_SENTENCE_WORDS: usize = 1024;

pub(super) struct Word<'a> {
    pub text: &'a str,
    pub count: usize,
    pub sharers: Sharers,
    /// The chance that an occurrence is trained on in one pass.
    pub keep: f32,
}

pub(super) struct NumberedText<'a> {
    /// In random order, so that equal runs of words stand for like shares of the text.
    pub words: Vec<Word<'a>>,
    /// Indices into `words`.
    pub sentences: Vec<Vec<u32>>,
    pub tokens: usize,
}

impl<'a> NumberedText<'a> {
    pub fn new(
        settings: &Settings,
        sentences: &[Vec<&'a str>],
        groups: &[u32],
        random: &mut impl Rng,
    ) -> Result<Self, TrainError> {
        let mut counts = count_words(sentences, groups);
        if counts.is_empty() {
            return Err(TrainError::NoWords);
        }
        counts.retain(|&(_, (count, _))| count >= settings.min_count);
        if counts.is_empty() {
            return Err(TrainError::OnlyRareWords { min_count: settings.min_count });
        }
        counts.shuffle(random);

        let indices: HashMap<&str, u32> = counts.iter().map(|&(text, _)| text).zip(0..).collect();
        let pieces = sentences.iter().flat_map(|sentence| sentence.chunks(MAX_SENTENCE_WORDS));
        let sentences = pieces
            .map(|piece| piece.iter().filter_map(|&word| indices.get(word).copied()).collect())
            .collect();

        let tokens = counts.iter().map(|&(_, (count, _))| count).sum();
        let words = counts.into_iter().map(|(text, (count, sharers))| {
            let rarity = settings.sampling * tokens as f64 / count as f64;
            Word { text, count, sharers, keep: (rarity.sqrt() + rarity).min(1.0) as f32 }
        });
        Ok(Self { words: words.collect(), sentences, tokens })
    }
}

/// Each word with its count and the groups that share it, in alphabetical order.
fn count_words<'a>(sentences: &[Vec<&'a str>], groups: &[u32]) -> Vec<(&'a str, (usize, Sharers))> {
    let mut counts: HashMap<_, (usize, Sharers)> = HashMap::default();
    for (sentence, &group) in sentences.iter().zip(groups) {
        for &word in sentence.iter().filter(|word| is_word(word) && word.len() <= MAX_WORD_BYTES) {
            let (count, sharers) = counts.entry(word).or_default();
            *count += 1;
            sharers.add(group);
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(word, _)| word);
    counts
}
