//! A round's training pairs, sorted into blocks that can be trained at the same time.

use rand::Rng;
use rayon::prelude::*;

use super::numbered::Word;

const MAX_PARTS: usize = 8;
/// Negative samples come from one part, so a part must offer a choice.
const MIN_PART_WORDS: usize = 256;
const SENTENCES_PER_SHARD: usize = 1024;

/// The vocabulary cut into equal runs. It depends on the corpus alone, not on the thread count.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub count: usize,
    /// Words in each part but the last.
    pub words: usize,
}

impl Parts {
    pub fn new(vocabulary: usize) -> Self {
        // A power of two divides evenly among the usual numbers of cores.
        let count = 1 << (vocabulary / MIN_PART_WORDS).clamp(1, MAX_PARTS).ilog2();
        Self { count, words: vocabulary.div_ceil(count) }
    }
}

/// A word and one of its neighbours, each numbered within its part.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub word: u32,
    pub context: u32,
}

pub(super) struct Pairs {
    parts: Parts,
    /// `[shard of sentences][word's part * parts + context's part]`
    shards: Vec<Vec<Vec<Pair>>>,
}

impl Pairs {
    /// Thins out frequent words, then pairs each word with those within a random distance.
    pub fn draw(
        sentences: &[Vec<u32>],
        words: &[Word],
        parts: Parts,
        window: usize,
        seed: u64,
    ) -> Self {
        let shards = sentences.par_chunks(SENTENCES_PER_SHARD).enumerate();
        let shards = shards.map(|(shard, sentences)| {
            draw_shard(sentences, words, parts, window, &mut super::stream(seed, shard))
        });
        Self { parts, shards: shards.collect() }
    }

    /// The pairs whose word and context lie in these two parts.
    pub fn block(&self, word_part: usize, context_part: usize) -> Vec<Pair> {
        let block = word_part * self.parts.count + context_part;
        self.shards.iter().flat_map(|shard| &shard[block]).copied().collect()
    }
}

fn draw_shard(
    sentences: &[Vec<u32>],
    words: &[Word],
    parts: Parts,
    window: usize,
    random: &mut impl Rng,
) -> Vec<Vec<Pair>> {
    let mut blocks = vec![Vec::new(); parts.count * parts.count];
    let part_words = parts.words as u32;
    let mut kept = Vec::new();
    for sentence in sentences {
        kept.clear();
        for &word in sentence {
            if random.random::<f32>() < words[word as usize].keep {
                kept.push(((word / part_words) as usize, word % part_words));
            }
        }
        for (position, &(word_part, word)) in kept.iter().enumerate() {
            let reach = random.random_range(1..=window);
            let before = &kept[position.saturating_sub(reach)..position];
            let after = kept[position + 1..].iter().take(reach);
            for &(context_part, context) in before.iter().chain(after) {
                blocks[word_part * parts.count + context_part].push(Pair { word, context });
            }
        }
    }
    blocks
}
