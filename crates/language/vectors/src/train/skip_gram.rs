//! Skip-gram with negative sampling, in parallel with no shared writes.
//!
//! Block (i, j) holds the pairs whose word is in part i of the vocabulary and whose context is in
//! part j, and draws its negative samples from part j. The blocks along one diagonal touch
//! different rows, so they run at once, each as plain sequential descent.

use std::iter::repeat_n;

use pulp::{Arch, Simd, WithSimd};
use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::Settings;
use super::matrix::{Matrix, add_scaled, dot, prefetch};
use super::numbered::Word;
use super::pairs::{Pair, Pairs, Parts};
use super::settings::MAX_NEGATIVES;

/// Pairs that share their negative samples, whose rows so stay in cache: training waits on memory.
const BATCH_PAIRS: usize = 8;
/// Entries in a table of negative samples, for each word of its part on average.
const NOISE_PER_WORD: usize = 32;
const SIGMOID_STEPS: usize = 1024;
/// Beyond this the sigmoid is taken as flat.
const SIGMOID_REACH: f32 = 8.0;

pub(super) struct SkipGram {
    parts: Parts,
    negatives: usize,
    /// Each word's vector as a context.
    contexts: Matrix,
    /// For each part, its words in random order, each as often as the root of its count.
    noise: Vec<Vec<u32>>,
    sigmoid: Sigmoid,
}

impl SkipGram {
    pub fn new(settings: &Settings, words: &[Word], parts: Parts, random: &mut impl Rng) -> Self {
        Self {
            parts,
            negatives: settings.negatives,
            contexts: Matrix::zeros(words.len(), settings.dimensions),
            noise: words.chunks(parts.words).map(|part| noise_table(part, random)).collect(),
            sigmoid: Sigmoid::new(),
        }
    }

    /// Takes one step for each pair, moving `vectors` and the contexts.
    pub fn descend(&mut self, vectors: &mut Matrix, pairs: &Pairs, rate: f32, seed: u64) {
        let arch = Arch::new();
        let Parts { count, words } = self.parts;
        let stride = vectors.stride;
        let mut word_parts: Vec<_> = vectors.runs_mut(words).enumerate().collect();
        for diagonal in 0..count {
            let blocks = word_parts.par_iter_mut().zip(self.contexts.runs_mut(words).enumerate());
            blocks.with_max_len(1).for_each(|((word_part, vectors), (context_part, contexts))| {
                arch.dispatch(Block {
                    pairs: pairs.block(*word_part, context_part),
                    vectors,
                    contexts,
                    stride,
                    noise: &self.noise[context_part],
                    negatives: self.negatives,
                    sigmoid: &self.sigmoid,
                    rate,
                    random: super::stream(seed, diagonal * count + context_part),
                });
            });
            word_parts.rotate_left(1);
        }
    }
}

fn noise_table(words: &[Word], random: &mut impl Rng) -> Vec<u32> {
    let weight = |word: &Word| (word.count as f64).sqrt();
    let entries = (words.len() * NOISE_PER_WORD) as f64;
    let unit = words.iter().map(weight).sum::<f64>() / entries;
    let mut table = Vec::new();
    for (index, word) in (0..).zip(words) {
        table.extend(repeat_n(index, (weight(word) / unit).ceil() as usize));
    }
    table.shuffle(random);
    // Samples are read in runs, which wrap around.
    table.extend_from_within(..MAX_NEGATIVES);
    table
}

struct Block<'a> {
    pairs: Vec<Pair>,
    vectors: &'a mut [f32],
    contexts: &'a mut [f32],
    stride: usize,
    noise: &'a [u32],
    negatives: usize,
    sigmoid: &'a Sigmoid,
    rate: f32,
    random: ChaCha8Rng,
}

impl WithSimd for Block<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let width = self.stride / S::F32_LANES;
        let span = |row: u32| row as usize * width..(row as usize + 1) * width;
        let (vectors, _) = S::as_mut_simd_f32s(self.vectors);
        let (contexts, _) = S::as_mut_simd_f32s(self.contexts);
        let mut before = Matrix::zeros(1, self.stride);
        let (before, _) = S::as_mut_simd_f32s(before.values_mut());
        let mut steps = [(0, 0.0); MAX_NEGATIVES + 1];
        let steps = &mut steps[..=self.negatives];

        // In reading order a batch would push one word away from the same samples many times.
        self.pairs.shuffle(&mut self.random);
        for batch in self.pairs.chunks(BATCH_PAIRS) {
            let start = self.random.random_range(0..self.noise.len() - MAX_NEGATIVES);
            let samples = &self.noise[start..][..self.negatives];
            for pair in batch {
                prefetch::<S>(&vectors[span(pair.word)]);
                prefetch::<S>(&contexts[span(pair.context)]);
            }
            for pair in batch {
                let vector = &mut vectors[span(pair.word)];
                let score = dot(simd, vector, &contexts[span(pair.context)]);
                steps[0] = (pair.context, self.rate * (1.0 - self.sigmoid.at(score)));
                for (step, &sample) in steps[1..].iter_mut().zip(samples) {
                    let score = dot(simd, vector, &contexts[span(sample)]);
                    let rate = if sample == pair.context { 0.0 } else { self.rate };
                    *step = (sample, -rate * self.sigmoid.at(score));
                }

                before.copy_from_slice(vector);
                for &(target, step) in steps.iter() {
                    let context = &mut contexts[span(target)];
                    add_scaled(simd, vector, step, context);
                    add_scaled(simd, context, step, before);
                }
            }
        }
    }
}

struct Sigmoid([f32; SIGMOID_STEPS]);

impl Sigmoid {
    const STEPS_PER_UNIT: f32 = SIGMOID_STEPS as f32 / (2.0 * SIGMOID_REACH);

    fn new() -> Self {
        Self(std::array::from_fn(|step| {
            let score = (step as f32 + 0.5) / Self::STEPS_PER_UNIT - SIGMOID_REACH;
            1.0 / (1.0 + (-score).exp())
        }))
    }

    #[inline(always)]
    fn at(&self, score: f32) -> f32 {
        let step = ((score + SIGMOID_REACH) * Self::STEPS_PER_UNIT) as u32;
        self.0[(step as usize).min(SIGMOID_STEPS - 1)]
    }
}
