//! int8 products in AVX2, which has no instruction for them.
//!
//! Multiplying bytes gives sums of 16 bits, and widening those takes a second multiplication. The
//! tile adds two words' sums before it widens them, so it does three multiplications where
//! libraries do four. [`Levels::Narrow`] keeps those sums from overflowing.
//!
//! [`Levels::Narrow`]: crate::cpu::int8::Levels::Narrow

use std::arch::x86_64::*;

use super::{Left, Panel, Sums, even_runs};
use crate::cpu::int8::Footer;

/// A line in registers.
type Halves = [__m256i; 2];

/// More rows would leave the tile short of registers.
const MOST_ROWS: usize = 3;

#[target_feature(enable = "avx2,fma")]
pub fn multiply(left: Left, panel: Panel, mut sums: Sums) {
    assert!(left.depth_stride == 1 && panel.depth.is_multiple_of(2));
    for (strip, lines) in panel.lines.chunks(panel.stride).take(panel.strips).enumerate() {
        let weights = bytemuck::cast_slice(&lines[..panel.depth]);
        let footer = Footer::of(lines);
        for (first, rows) in even_runs(left.rows, MOST_ROWS) {
            let mut finish = |totals: &[Halves]| {
                for (row, &total) in (first..).zip(totals) {
                    sums.put(strip, row, footer.scaled(bytemuck::cast(total), left.scales[row]));
                }
            };
            match rows {
                1 => finish(&tile::<1>(first, left, weights)),
                2 => finish(&tile::<2>(first, left, weights)),
                _ => finish(&tile::<3>(first, left, weights)),
            }
        }
    }
}

/// Rows `first..first + ROWS` times one strip, whose lines come in pairs.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn tile<const ROWS: usize>(first: usize, left: Left, strip: &[[Halves; 2]]) -> [Halves; ROWS] {
    let rows: [&[[i32; 2]]; ROWS] = std::array::from_fn(|row| {
        bytemuck::cast_slice(&left.words[(first + row) * left.row_stride..][..2 * strip.len()])
    });
    let ones = _mm256_set1_epi16(1);
    let mut totals = [[_mm256_setzero_si256(); 2]; ROWS];
    for (pair, lines) in strip.iter().enumerate() {
        for (totals, words) in totals.iter_mut().zip(rows) {
            let words = [_mm256_set1_epi32(words[pair][0]), _mm256_set1_epi32(words[pair][1])];
            for (half, total) in totals.iter_mut().enumerate() {
                let even = _mm256_maddubs_epi16(words[0], lines[0][half]);
                let odd = _mm256_maddubs_epi16(words[1], lines[1][half]);
                let widened = _mm256_madd_epi16(_mm256_add_epi16(even, odd), ones);
                *total = _mm256_add_epi32(*total, widened);
            }
        }
    }
    totals
}
