//! What tuning added to one matrix, in few bytes.
//!
//! Most of what tuning does lies in a few directions, which a product of two thin matrices holds.
//! The rest is a sign for each number and a size for each row, as in BitDelta (Liu et al., 2024).

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SIGNS_A_WORD: usize = u32::BITS as usize;

/// Rounds of subspace iteration. What they miss is left to the signs.
const ROUNDS: usize = 4;

/// The sum of three parts, of which any may be empty.
#[derive(Default)]
pub struct Difference {
    /// Every number, row by row.
    pub exact: Vec<f32>,
    /// One for each direction.
    pub strengths: Vec<f32>,
    /// `[directions, rows + columns]` in int8, four to a word, as Parquet would widen each to one.
    pub directions: Vec<u32>,
    /// One for each row.
    pub sizes: Vec<f32>,
    /// A set bit adds its row's size, and a clear one takes it away. Each row starts a word.
    pub signs: Vec<u32>,
}

impl Difference {
    pub fn exact(exact: Vec<f32>) -> Self {
        Self { exact, ..Self::default() }
    }

    /// `importance` says how much an error in each column matters.
    pub fn approximate(mut matrix: Array2<f32>, rank: usize, importance: ArrayView1<f32>) -> Self {
        let mut difference = Self::default();
        let outputs = main_outputs((&matrix * &importance).view(), rank);
        let mut rounded = Vec::new();
        for (left, right) in outputs.rows().into_iter().zip(outputs.dot(&matrix).rows()) {
            let steps = [left, right].map(|side| round_to_int8(side, &mut rounded));
            difference.strengths.push(steps[0] * steps[1]);
        }
        rounded.resize(rounded.len().next_multiple_of(4), 0);
        difference.directions =
            rounded.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
        // The signs also make up for the rounding of the directions.
        difference.add_directions(-1.0, matrix.view_mut());
        matrix.rows().into_iter().for_each(|row| difference.push_row(&row.to_vec()));
        difference
    }

    pub fn push_row(&mut self, row: &[f32]) {
        let squares: f32 = row.iter().map(|value| value * value).sum();
        let magnitudes: f32 = row.iter().map(|value| value.abs()).sum();
        // The mean magnitude would err least, but keep only two thirds of the way that the row
        // moved. With this size the error is at right angles to that way.
        self.sizes.push(if magnitudes > 0.0 { squares / magnitudes } else { 0.0 });
        let pack = |word, value: &f32| word << 1 | u32::from(*value > 0.0);
        self.signs.extend(row.chunks(SIGNS_A_WORD).map(|it| it.iter().rev().fold(0, pack)));
    }

    /// The bytes that [`push_row`](Self::push_row) adds.
    pub fn row_bytes(columns: usize) -> usize {
        4 * (1 + columns.div_ceil(SIGNS_A_WORD))
    }

    pub fn bytes(&self) -> usize {
        let Self { exact, strengths, directions, sizes, signs } = self;
        4 * (exact.len() + strengths.len() + directions.len() + sizes.len() + signs.len())
    }

    pub fn fits(&self, rows: usize, columns: usize) -> bool {
        [0, rows * columns].contains(&self.exact.len())
            && self.directions.len() == (self.strengths.len() * (rows + columns)).div_ceil(4)
            && [0, rows].contains(&self.sizes.len())
            && self.signs.len() == self.sizes.len() * columns.div_ceil(SIGNS_A_WORD)
    }

    /// For a matrix that it [`fits`](Self::fits).
    pub fn add_to(&self, values: &mut [f32], columns: usize) {
        values.iter_mut().zip(&self.exact).for_each(|(value, change)| *value += change);
        let matrix = ArrayViewMut2::from_shape((values.len() / columns, columns), &mut *values);
        self.add_directions(1.0, matrix.expect("it has whole rows"));
        for (row, values) in (0..self.sizes.len()).zip(values.chunks_mut(columns)) {
            self.add_signs(row, values);
        }
    }

    pub fn add_signs(&self, row: usize, values: &mut [f32]) {
        let size = self.sizes[row];
        let signs = &self.signs[row * values.len().div_ceil(SIGNS_A_WORD)..];
        for (values, signs) in values.chunks_mut(SIGNS_A_WORD).zip(signs) {
            for (value, bit) in values.iter_mut().zip(&BITS) {
                *value += if signs & bit == 0 { -size } else { size };
            }
        }
    }

    fn add_directions(&self, times: f32, mut matrix: ArrayViewMut2<f32>) {
        let shape = (self.strengths.len(), matrix.nrows() + matrix.ncols());
        let bytes = self.directions.iter().flat_map(|word| word.to_le_bytes());
        let numbers = bytes.take(shape.0 * shape.1).map(|byte| f32::from(byte.cast_signed()));
        let both = Array2::from_shape_vec(shape, numbers.collect()).expect("it fits");
        let (left, right) = both.view().split_at(Axis(1), matrix.nrows());
        let left = &left.t() * &ArrayView1::from(&self.strengths);
        general_mat_mul(times, &left, &right, 1.0, &mut matrix);
    }
}

/// A table of masks is vectorised on processors that cannot shift each lane by its own count.
const BITS: [u32; SIGNS_A_WORD] = {
    let (mut bits, mut place) = ([0; SIGNS_A_WORD], 0);
    while place < SIGNS_A_WORD {
        bits[place] = 1 << place;
        place += 1;
    }
    bits
};

/// Gives the step between two of the integers.
fn round_to_int8(values: ArrayView1<f32>, rounded: &mut Vec<u8>) -> f32 {
    let step = values.fold(0.0, |most: f32, value| most.max(value.abs())) / f32::from(i8::MAX);
    rounded.extend(values.iter().map(|value| ((value / step).round() as i8).cast_unsigned()));
    step
}

/// `[rank, rows]`: close to the first left singular vectors.
fn main_outputs(matrix: ArrayView2<f32>, rank: usize) -> Array2<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let shape = (rank.min(matrix.nrows()).min(matrix.ncols()), matrix.nrows());
    let mut outputs = Array2::from_shape_simple_fn(shape, || random.random_range(-1.0..1.0));
    for _ in 0..ROUNDS {
        let inputs = orthonormal(outputs.dot(&matrix));
        outputs = orthonormal(inputs.dot(&matrix.t()));
    }
    outputs
}

/// By Gram and Schmidt. A row that the earlier ones span becomes zero.
fn orthonormal(mut rows: Array2<f32>) -> Array2<f32> {
    let length = |row: &Array1<f32>| row.dot(row).sqrt();
    for index in 0..rows.nrows() {
        let mut row = rows.row(index).to_owned();
        let before = length(&row);
        for earlier in rows.rows().into_iter().take(index) {
            let shared = earlier.dot(&row);
            row.scaled_add(-shared, &earlier);
        }
        let after = length(&row);
        rows.row_mut(index)
            .assign(&(row * if after > 1e-3 * before { after.recip() } else { 0.0 }));
    }
    rows
}
