//! Products in AVX-512. One register tile serves all formats, which differ in one instruction:
//! each multiplies a broadcast word of the left operand into a line of the right.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Left, Panel, Sums, even_runs};
use crate::cpu::line::Line;
use crate::cpu::pack::Format;

/// # Safety
/// The operands passed the checks of [`super::multiply`], and the processor has AVX-512 with the
/// format's extension. Every other function here asks the same.
pub unsafe fn multiply(left: Left, panel: Panel, sums: Sums) {
    // SAFETY: the caller's promise.
    unsafe {
        match panel.format {
            Format::F32 => multiply_f32(left, panel, sums),
            Format::Bf16 => multiply_bf16(left, panel, sums),
            Format::Int8(_) => multiply_int8(left, panel, sums),
            Format::Int16 => unreachable!("it is chosen only without AVX-512"),
        }
    }
}

#[target_feature(enable = "avx512f")]
unsafe fn multiply_f32(left: Left, panel: Panel, sums: Sums) {
    // SAFETY: the caller's promise.
    unsafe { any_width::<F32>(left, panel, sums) }
}

#[target_feature(enable = "avx512f,avx512bf16")]
unsafe fn multiply_bf16(left: Left, panel: Panel, sums: Sums) {
    // SAFETY: the caller's promise.
    unsafe { any_width::<Bf16>(left, panel, sums) }
}

#[target_feature(enable = "avx512f,avx512vnni")]
unsafe fn multiply_int8(left: Left, panel: Panel, sums: Sums) {
    // SAFETY: the caller's promise.
    unsafe { any_width::<Int8>(left, panel, sums) }
}

trait Arithmetic {
    unsafe fn accumulate(sum: __m512, left: __m512, right: __m512) -> __m512;

    /// Turns an accumulator into numbers. `strip_end` points just past its strip.
    #[inline(always)]
    unsafe fn finish(sum: __m512, _row_scale: f32, _strip_end: *const Line) -> __m512 {
        sum
    }
}

struct F32;
struct Bf16;
struct Int8;

impl Arithmetic for F32 {
    #[inline(always)]
    unsafe fn accumulate(sum: __m512, left: __m512, right: __m512) -> __m512 {
        // SAFETY: the caller's promise.
        unsafe { _mm512_fmadd_ps(left, right, sum) }
    }
}

impl Arithmetic for Bf16 {
    #[inline(always)]
    unsafe fn accumulate(sum: __m512, left: __m512, right: __m512) -> __m512 {
        // SAFETY: the caller's promise. Any bits are a valid vector of bf16.
        unsafe {
            let pairs = transmute::<__m512, __m512bh>;
            _mm512_dpbf16_ps(sum, pairs(left), pairs(right))
        }
    }
}

impl Arithmetic for Int8 {
    #[inline(always)]
    unsafe fn accumulate(sum: __m512, left: __m512, right: __m512) -> __m512 {
        // SAFETY: the caller's promise.
        unsafe {
            let (left, right) = (_mm512_castps_si512(left), _mm512_castps_si512(right));
            _mm512_castsi512_ps(_mm512_dpbusd_epi32(_mm512_castps_si512(sum), left, right))
        }
    }

    #[inline(always)]
    unsafe fn finish(sum: __m512, row_scale: f32, strip_end: *const Line) -> __m512 {
        // SAFETY: an int8 strip ends in these two lines.
        unsafe {
            let offsets = _mm512_load_si512(strip_end.sub(2).cast());
            let scales = _mm512_load_ps(strip_end.sub(1).cast());
            let levels = _mm512_cvtepi32_ps(_mm512_sub_epi32(_mm512_castps_si512(sum), offsets));
            _mm512_mul_ps(levels, _mm512_mul_ps(scales, _mm512_set1_ps(row_scale)))
        }
    }
}

#[inline(always)]
unsafe fn any_width<A: Arithmetic>(left: Left, panel: Panel, sums: Sums) {
    // SAFETY: the caller's promise, and each arm has the panel's width.
    unsafe {
        match panel.strips {
            1 => all_rows::<A, 1>(left, panel, sums),
            2 => all_rows::<A, 2>(left, panel, sums),
            3 => all_rows::<A, 3>(left, panel, sums),
            _ => all_rows::<A, 4>(left, panel, sums),
        }
    }
}

#[inline(always)]
unsafe fn all_rows<A: Arithmetic, const STRIPS: usize>(left: Left, panel: Panel, mut sums: Sums) {
    // 24 of the 32 registers accumulate.
    let most_rows = (24 / STRIPS).min(8);
    for (run, (first, rows)) in even_runs(left.rows, most_rows).enumerate() {
        // Callers take panels in order. The first tile waits for this one to reach the cache, and
        // each later tile fetches a strip of the next one meanwhile.
        let ahead = if (1..=STRIPS).contains(&run) { STRIPS + run - 1 } else { 0 };
        let ahead = panel.lines.as_ptr().wrapping_add(ahead * panel.stride);
        let sums = &mut sums;
        // SAFETY: the caller's promise, and each arm has the run's length.
        unsafe {
            match rows {
                1 => tile::<A, 1, STRIPS>(first, left, panel, sums, ahead),
                2 => tile::<A, 2, STRIPS>(first, left, panel, sums, ahead),
                3 => tile::<A, 3, STRIPS>(first, left, panel, sums, ahead),
                4 => tile::<A, 4, STRIPS>(first, left, panel, sums, ahead),
                5 => tile::<A, 5, STRIPS>(first, left, panel, sums, ahead),
                6 => tile::<A, 6, STRIPS>(first, left, panel, sums, ahead),
                7 => tile::<A, 7, STRIPS>(first, left, panel, sums, ahead),
                _ => tile::<A, 8, STRIPS>(first, left, panel, sums, ahead),
            }
        }
    }
}

/// Rows `first..first + ROWS` of the product. `ahead` is only prefetched, and may point anywhere.
#[inline(always)]
#[allow(clippy::needless_range_loop)]
unsafe fn tile<A: Arithmetic, const ROWS: usize, const STRIPS: usize>(
    first: usize,
    left: Left,
    panel: Panel,
    sums: &mut Sums,
    ahead: *const Line,
) {
    // SAFETY: rows stay below `left.rows`, strips below `panel.strips` and words below
    // `panel.depth`, for which all three slices were checked. A `Line` is aligned for these loads.
    unsafe {
        let words = left.words.as_ptr().add(first * left.row_stride);
        let lines = panel.lines.as_ptr();
        let mut totals = [[_mm512_setzero_ps(); STRIPS]; ROWS];
        for depth in 0..panel.depth {
            _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add(depth).cast());
            let mut right = [_mm512_setzero_ps(); STRIPS];
            for strip in 0..STRIPS {
                right[strip] = _mm512_load_ps(lines.add(strip * panel.stride + depth).cast());
            }
            for row in 0..ROWS {
                let word = *words.add(row * left.row_stride + depth * left.depth_stride);
                let word = _mm512_set1_ps(word);
                for strip in 0..STRIPS {
                    totals[row][strip] = A::accumulate(totals[row][strip], word, right[strip]);
                }
            }
        }
        for strip in 0..STRIPS {
            let strip_end = lines.add((strip + 1) * panel.stride);
            for row in 0..ROWS {
                let scale = *left.scales.get_unchecked(first + row);
                let mut total = A::finish(totals[row][strip], scale, strip_end);
                let place = sums.lines.as_mut_ptr().add(strip * sums.stride + first + row).cast();
                if sums.add {
                    total = _mm512_add_ps(total, _mm512_load_ps(place));
                }
                _mm512_store_ps(place, total);
            }
        }
    }
}
