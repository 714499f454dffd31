//! The one matrix product that every layer is built from.
//!
//! Each sum runs over the depth in order, in its own accumulator, whatever tile it falls in. That
//! is why a row's result depends neither on the other rows nor on the thread count.

#[cfg(target_arch = "aarch64")]
pub mod arm;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod library;
mod peak;
#[cfg(test)]
mod tests;

use super::Cpu;
use super::line::Line;
use super::pack::Format;
use super::processor::Instructions;

/// The most strips in a [`Panel`].
pub const MOST_STRIPS: usize = 4;

/// Word `d` of row `r` is `words[r * row_stride + d * depth_stride]`.
#[derive(Clone, Copy)]
pub struct Left<'a> {
    pub words: &'a [f32],
    pub rows: usize,
    pub row_stride: usize,
    pub depth_stride: usize,
    /// One for each row. Only integer formats apply them.
    pub scales: &'a [f32],
}

/// A few strips of the right operand, `stride` lines apart and `depth` words deep.
#[derive(Clone, Copy)]
pub struct Panel<'a> {
    pub format: Format,
    pub lines: &'a [Line],
    pub strips: usize,
    pub stride: usize,
    pub depth: usize,
}

/// The result for row `r` and strip `s` goes to `lines[s * stride + r]`.
pub struct Sums<'a> {
    pub lines: &'a mut [Line],
    pub stride: usize,
    /// Whether the product is added to what is there.
    pub add: bool,
}

impl Sums<'_> {
    #[inline(always)]
    fn put(&mut self, strip: usize, row: usize, product: Line) {
        let line = &mut self.lines[strip * self.stride + row];
        if self.add { line.add(&product) } else { *line = product }
    }
}

/// Multiplies on the calling thread.
pub fn multiply(cpu: Cpu, left: Left, panel: Panel, sums: Sums) {
    if left.rows == 0 {
        return;
    }
    assert!(cpu.has_tile_for(panel.format));
    assert!((1..=MOST_STRIPS).contains(&panel.strips) && panel.depth > 0);
    let last_word = (left.rows - 1) * left.row_stride + (panel.depth - 1) * left.depth_stride;
    assert!(last_word < left.words.len() && left.rows <= left.scales.len());
    assert!(panel.depth + panel.format.footer_lines() <= panel.stride);
    assert!(panel.strips * panel.stride <= panel.lines.len());
    assert!((panel.strips - 1) * sums.stride + left.rows <= sums.lines.len());

    match cpu.instructions() {
        // SAFETY: the operands were checked above, and `cpu` vouches for the instructions.
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx512 => unsafe { avx512::multiply(left, panel, sums) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx2 if panel.format.is_integer() => unsafe {
            avx2::multiply(left, panel, sums)
        },
        // SAFETY: as above. The only other format that it supports is f32.
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx2 => unsafe { library::multiply(library::AVX2, left, panel, sums) },
        // SAFETY: as above.
        Instructions::Baseline => unsafe {
            library::multiply(library::BASELINE, left, panel, sums)
        },
    }
}

/// Cuts `0..rows` into the fewest runs of at most `most`, as even as can be, since a short tile
/// has too few accumulators to hide the multiplier's latency. Gives each run's start and length.
pub fn even_runs(rows: usize, most: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    let runs = rows.div_ceil(most).max(1);
    let (length, longer) = (rows / runs, rows % runs);
    (0..runs.min(rows))
        .map(move |run| (run * length + run.min(longer), length + usize::from(run < longer)))
}
