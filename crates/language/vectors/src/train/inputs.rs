//! The rows that a word's vector is the mean of: one of its own, and one for each subword.
//!
//! fastText adds every gradient to all those rows. Here a round trains the means themselves, and
//! the rows receive each word's whole move afterwards: the same sum, for far fewer additions.

use pulp::{Arch, Simd, WithSimd};
use rand::Rng;
use rayon::prelude::*;

use super::matrix::{Matrix, add_scaled};
use super::numbered::Word;
use crate::Layout;

/// About how many occurrences it takes a word to settle where its contexts pull it.
///
/// Words that share a subword do not see each other's moves during a round, so each corrects the
/// same error and their sum would overshoot. A row takes at most one settled word's worth.
const SETTLING_OCCURRENCES: f32 = 24.0;
const ROWS_PER_TASK: usize = 256;

pub(super) struct Inputs {
    /// A row for each word, then for each of `buckets`.
    pub rows: Matrix,
    /// The buckets that some word uses, in order.
    pub buckets: Vec<u32>,
    rows_of_words: Vec<WeightedSum>,
    words_of_rows: Vec<WeightedSum>,
}

/// `weight` times the sum of some rows of a matrix.
#[derive(Clone, Default)]
struct WeightedSum {
    weight: f32,
    terms: Vec<u32>,
}

impl Inputs {
    /// `rounds` is the number of rounds in one pass over the text.
    pub fn new(words: &[Word], layout: Layout, rounds: usize, random: &mut impl Rng) -> Self {
        let buckets_of = |word: &Word| layout.subwords.map(|s| s.buckets_of(word.text));
        let used: Vec<_> = words.par_iter().map(|w| buckets_of(w).unwrap_or_default()).collect();
        let mut buckets = used.concat();
        buckets.par_sort_unstable();
        buckets.dedup();

        let row_of = |bucket| (words.len() + buckets.partition_point(|&b| b < bucket)) as u32;
        let rows_of_words: Vec<_> = (used.into_par_iter().enumerate())
            .map(|(word, used)| {
                let mut terms = vec![word as u32];
                terms.extend(used.into_iter().map(row_of));
                WeightedSum { weight: 1.0 / terms.len() as f32, terms }
            })
            .collect();

        let row_count = words.len() + buckets.len();
        let words_of_rows = transpose(&rows_of_words, row_count, words, rounds);
        let rows = initial_rows(row_count, layout.dimensions, random.random());
        Self { rows, buckets, rows_of_words, words_of_rows }
    }

    /// Sets each row of `vectors` to its word's vector.
    pub fn compose(&self, vectors: &mut Matrix) {
        vectors.runs_mut(ROWS_PER_TASK).for_each(|run| run.fill(0.0));
        add_sums(vectors, &self.rows_of_words, &self.rows);
    }

    /// Hands each word's move to its rows.
    pub fn absorb(&mut self, moves: &Matrix) {
        add_sums(&mut self.rows, &self.words_of_rows, moves);
    }
}

/// For each row, the words that use it and the share of their moves that it takes.
fn transpose(
    rows_of_words: &[WeightedSum],
    row_count: usize,
    words: &[Word],
    rounds: usize,
) -> Vec<WeightedSum> {
    let mut words_of_rows = vec![WeightedSum::default(); row_count];
    let mut loads = vec![0.0_f32; row_count];
    for (index, (word, rows)) in words.iter().zip(rows_of_words).enumerate() {
        let occurrences = word.count as f32 * word.keep / rounds as f32;
        for &row in &rows.terms {
            words_of_rows[row as usize].terms.push(index as u32);
            loads[row as usize] += (occurrences / SETTLING_OCCURRENCES).min(1.0);
        }
    }
    for (sum, load) in words_of_rows.iter_mut().zip(loads) {
        sum.weight = 1.0 / load.max(1.0);
    }
    words_of_rows
}

/// Uniform within ±1 / dimensions, as in fastText.
fn initial_rows(count: usize, dimensions: usize, seed: u64) -> Matrix {
    let mut rows = Matrix::zeros(count, dimensions);
    let stride = rows.stride;
    rows.runs_mut(ROWS_PER_TASK).enumerate().for_each(|(task, run)| {
        let mut random = super::stream(seed, task);
        for value in run.chunks_mut(stride).flat_map(|row| &mut row[..dimensions]) {
            *value = (2.0 * random.random::<f32>() - 1.0) / dimensions as f32;
        }
    });
    rows
}

/// Adds to each row of `totals` its sum of rows of `source`.
fn add_sums(totals: &mut Matrix, sums: &[WeightedSum], source: &Matrix) {
    let arch = Arch::new();
    let tasks = totals.runs_mut(ROWS_PER_TASK).zip(sums.par_chunks(ROWS_PER_TASK));
    tasks.for_each(|(totals, sums)| arch.dispatch(AddSums { totals, sums, source }));
}

struct AddSums<'a> {
    totals: &'a mut [f32],
    sums: &'a [WeightedSum],
    source: &'a Matrix,
}

impl WithSimd for AddSums<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let width = self.source.stride / S::F32_LANES;
        let (source, _) = S::as_simd_f32s(self.source.values());
        let (totals, _) = S::as_mut_simd_f32s(self.totals);
        for (total, sum) in totals.chunks_exact_mut(width).zip(self.sums) {
            for &term in &sum.terms {
                add_scaled(simd, total, sum.weight, &source[term as usize * width..][..width]);
            }
        }
    }
}
