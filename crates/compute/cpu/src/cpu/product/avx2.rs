//! Integer products in AVX2.
//!
//! It has no instruction for int8: multiplying bytes gives sums of 16 bits, and widening those
//! takes a second multiplication. The tile adds two words' sums before it widens them, so it does
//! three multiplications where libraries do four. Narrow levels keep those sums from overflowing.

use std::arch::x86_64::*;

use super::{Left, Panel, Sums, even_runs};
use crate::cpu::footer::Footer;
use crate::cpu::line::Line;

/// A line in registers.
type Halves = [__m256i; 2];

/// # Safety
/// The operands are integers and passed the checks of [`super::multiply`], and the processor has
/// AVX2. Every other function here asks the same.
#[target_feature(enable = "avx2,fma")]
pub unsafe fn multiply(left: Left, panel: Panel, sums: Sums) {
    // SAFETY: the caller's promise.
    unsafe {
        match panel.format.is_int8() {
            true => all_tiles::<Int8>(left, panel, sums),
            false => all_tiles::<Int16>(left, panel, sums),
        }
    }
}

trait Arithmetic {
    /// More rows would leave the tile short of registers.
    const MOST_ROWS: usize;
    /// The words of depth in one step.
    const WORDS: usize;

    /// One step's sums, from the left and the right operand's word at each of its depths.
    unsafe fn sums(words: impl Fn(usize) -> (__m256i, __m256i)) -> __m256i;
}

struct Int8;
struct Int16;

impl Arithmetic for Int8 {
    const MOST_ROWS: usize = 3;
    const WORDS: usize = 2;

    #[inline(always)]
    unsafe fn sums(words: impl Fn(usize) -> (__m256i, __m256i)) -> __m256i {
        let (even, odd) = (words(0), words(1));
        // SAFETY: the caller's promise.
        unsafe {
            let (even, odd) =
                (_mm256_maddubs_epi16(even.0, even.1), _mm256_maddubs_epi16(odd.0, odd.1));
            _mm256_madd_epi16(_mm256_add_epi16(even, odd), _mm256_set1_epi16(1))
        }
    }
}

impl Arithmetic for Int16 {
    const MOST_ROWS: usize = 5;
    const WORDS: usize = 1;

    #[inline(always)]
    unsafe fn sums(words: impl Fn(usize) -> (__m256i, __m256i)) -> __m256i {
        let (left, right) = words(0);
        // SAFETY: the caller's promise.
        unsafe { _mm256_madd_epi16(left, right) }
    }
}

#[inline(always)]
unsafe fn all_tiles<A: Arithmetic>(left: Left, panel: Panel, mut sums: Sums) {
    assert!(panel.depth.is_multiple_of(A::WORDS));
    let runs = even_runs(left.rows, A::MOST_ROWS);
    for (strip, lines) in panel.lines.chunks(panel.stride).take(panel.strips).enumerate() {
        let (weights, footer) = (&lines[..panel.depth], Footer::of(lines));
        for (first, rows) in runs.clone() {
            let mut totals = [[bytemuck::Zeroable::zeroed(); 2]; Int16::MOST_ROWS];
            // SAFETY: the caller's promise, and each arm has the run's length.
            unsafe {
                match rows {
                    1 => tile::<A, 1>(first, left, weights, &mut totals),
                    2 => tile::<A, 2>(first, left, weights, &mut totals),
                    3 => tile::<A, 3>(first, left, weights, &mut totals),
                    4 => tile::<A, 4>(first, left, weights, &mut totals),
                    _ => tile::<A, 5>(first, left, weights, &mut totals),
                }
            }
            for (row, total) in (first..first + rows).zip(totals) {
                sums.put(strip, row, footer.scaled(bytemuck::cast(total), left.scales[row]));
            }
        }
    }
}

/// Rows `first..first + ROWS` times one strip.
#[inline(never)]
#[target_feature(enable = "avx2,fma")]
unsafe fn tile<A: Arithmetic, const ROWS: usize>(
    first: usize,
    left: Left,
    strip: &[Line],
    result: &mut [Halves],
) {
    let strip: &[Halves] = bytemuck::cast_slice(strip);
    let mut totals = [[_mm256_setzero_si256(); 2]; ROWS];
    for (step, lines) in strip.chunks_exact(A::WORDS).enumerate() {
        for (row, totals) in totals.iter_mut().enumerate() {
            let word = |at: usize| {
                let depth = step * A::WORDS + at;
                let place = (first + row) * left.row_stride + depth * left.depth_stride;
                // SAFETY: the last word of the last row was checked.
                _mm256_set1_epi32(unsafe { left.words.get_unchecked(place) }.to_bits() as i32)
            };
            for (half, total) in totals.iter_mut().enumerate() {
                // SAFETY: the caller's promise.
                let sums = unsafe { A::sums(|at| (word(at), lines[at][half])) };
                *total = _mm256_add_epi32(*total, sums);
            }
        }
    }
    result[..ROWS].copy_from_slice(&totals);
}
