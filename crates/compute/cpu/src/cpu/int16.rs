//! Rounding to int16, which AVX2 multiplies at twice the rate of f32.
//!
//! Each row of the left operand and each column of the right is scaled to one Euclidean length.
//! So no level leaves 16 bits, and by Cauchy and Schwarz no sum leaves 32. At a depth of 3,000, a
//! usual value keeps more bits than in bf16.

use super::footer::Footer;
use super::line::{LANES, Line, dot};
use super::pack::ROUNDER;
use super::strips::{lanewise, splat};

const LENGTH: f32 = 32_000.0;
/// Keeps the reciprocal of a scale finite, and outweighs the squares that round to zero.
const SMALLEST_SQUARE: f32 = 1e-30;

#[inline(always)]
fn scale(sum_of_squares: f32) -> f32 {
    (sum_of_squares + SMALLEST_SQUARE).sqrt() / LENGTH
}

/// The nearest integer, in the low half.
#[inline(always)]
fn level(scaled: f32) -> u32 {
    (scaled + ROUNDER).to_bits()
}

/// Packs the strip whose `depth` rows `row` gives.
#[inline(always)]
pub fn pack_strip(depth: usize, row: impl Fn(usize) -> Line, strip: &mut [Line]) {
    let mut squares = Line::ZERO;
    for index in 0..depth {
        squares = lanewise(squares, row(index), |sum, value| sum + value * value);
    }
    let scales = Line(squares.0.map(scale));
    let reciprocals = lanewise(splat(1.0), scales, |one, scale| one / scale);
    let (lines, footer) = Footer::split(strip);
    for (word, line) in lines.iter_mut().enumerate() {
        let second = if 2 * word + 1 < depth { row(2 * word + 1) } else { Line::ZERO };
        let pair = |first, second| f32::from_bits(level(first) & 0xffff | level(second) << 16);
        *line = lanewise(row(2 * word) * reciprocals, second * reciprocals, pair);
    }
    *footer = Footer { offsets: [0; LANES], scales: scales.0 };
}

/// Returns the row's scale.
#[inline(always)]
pub fn pack_row(values: &[f32], packed: &mut [Line]) -> f32 {
    let scale = scale(dot(values, values));
    let reciprocal = scale.recip();
    for (half, &value) in bytemuck::cast_slice_mut(packed).iter_mut().zip(values) {
        *half = level(value * reciprocal) as u16;
    }
    scale
}
