//! Rows of whole cache lines, which vector instructions of any width cover with no remainder.

use std::hint::black_box;

use pulp::Simd;
use rayon::prelude::*;

const LINE_BYTES: usize = 64;
const LINE_VALUES: usize = LINE_BYTES / size_of::<f32>();

/// Starts as zeros. The padding after each row's values stays zero.
pub(super) struct Matrix {
    buffer: Vec<f32>,
    start: usize,
    rows: usize,
    /// Values from one row to the next.
    pub stride: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, dimensions: usize) -> Self {
        let stride = dimensions.next_multiple_of(LINE_VALUES);
        let buffer = vec![0.0_f32; rows * stride + LINE_VALUES];
        let start = buffer.as_ptr().addr().wrapping_neg() % LINE_BYTES / size_of::<f32>();
        Self { buffer, start, rows, stride }
    }

    pub fn values(&self) -> &[f32] {
        &self.buffer[self.start..][..self.rows * self.stride]
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.buffer[self.start..][..self.rows * self.stride]
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.stride..][..self.stride]
    }

    /// Runs of `rows` rows; the last may be shorter.
    pub fn runs_mut(&mut self, rows: usize) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        let length = rows * self.stride;
        self.values_mut().par_chunks_mut(length)
    }
}

/// Reads from each line of a row. Done for many rows in turn, their cache misses overlap.
#[inline(always)]
pub(super) fn prefetch<S: Simd>(row: &[S::f32s]) {
    for line in pulp::bytemuck::cast_slice::<_, f32>(row).chunks_exact(LINE_VALUES) {
        black_box(line[0]);
    }
}

#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, left: &[S::f32s], right: &[S::f32s]) -> f32 {
    let mut total = simd.splat_f32s(0.0);
    for (&left, &right) in left.iter().zip(right) {
        total = simd.mul_add_e_f32s(left, right, total);
    }
    simd.reduce_sum_f32s(total)
}

#[inline(always)]
pub(super) fn add_scaled<S: Simd>(simd: S, total: &mut [S::f32s], weight: f32, row: &[S::f32s]) {
    let weight = simd.splat_f32s(weight);
    for (total, &value) in total.iter_mut().zip(row) {
        *total = simd.mul_add_e_f32s(weight, value, *total);
    }
}
