//! The unit of storage: sixteen 32-bit words, one cache line, one AVX-512 register.

use bytemuck::{Pod, Zeroable};

pub const LANES: usize = 16;

/// Sixteen numbers, or sixteen words of packed ones.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Line(pub [f32; LANES]);

// SAFETY: a `Line` is exactly sixteen `f32`, for which all zero bits are valid.
unsafe impl Zeroable for Line {}
// SAFETY: its size equals its alignment, so it has no padding, and any bits are valid `f32`.
unsafe impl Pod for Line {}

impl Line {
    pub const ZERO: Self = Self([0.0; LANES]);

    /// The first sixteen values, or all of them and then zeros.
    #[inline(always)]
    pub fn load(values: &[f32]) -> Self {
        if let Some(full) = values.first_chunk() {
            return Self(*full);
        }
        let mut line = Self::ZERO;
        line.0[..values.len()].copy_from_slice(values);
        line
    }

    /// Writes as many values as fit.
    #[inline(always)]
    pub fn store(&self, values: &mut [f32]) {
        match values.first_chunk_mut() {
            Some(full) => *full = self.0,
            None => values.copy_from_slice(&self.0[..values.len()]),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane];
        }
    }
}

/// How many lines hold so many numbers.
pub fn lines_for(numbers: usize) -> usize {
    numbers.div_ceil(LANES)
}

#[inline(always)]
pub fn flat(lines: &[Line]) -> &[f32] {
    bytemuck::cast_slice(lines)
}

#[inline(always)]
pub fn flat_mut(lines: &mut [Line]) -> &mut [f32] {
    bytemuck::cast_slice_mut(lines)
}

pub fn zeros(count: usize) -> Vec<Line> {
    let mut lines = Vec::with_capacity(count);
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(lines.spare_capacity_mut());
    lines.resize(count, Line::ZERO);
    lines
}

/// The first `count` lines of a workspace that only grows. Growing discards what it held.
pub fn room(workspace: &mut Vec<Line>, count: usize) -> &mut [Line] {
    if workspace.len() < count {
        *workspace = Vec::new();
        *workspace = zeros(count + count / 8);
    }
    &mut workspace[..count]
}

/// A step streams through more memory than small pages' address cache can cover.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside `memory`, and this advice changes no content. It may be
        // refused, which costs only speed.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[inline(always)]
pub fn sum_of_squares(lines: &[Line]) -> f32 {
    dot(flat(lines), flat(lines))
}

/// Sums in an order that no vector width changes.
#[inline(always)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    const WIDTH: usize = 2 * LANES;
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<WIDTH>(), right.as_chunks::<WIDTH>());
    let mut sums = [0.0; WIDTH];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..WIDTH {
            sums[lane] += left[lane] * right[lane];
        }
    }
    let rest = left_rest.iter().zip(right_rest).map(|(left, right)| left * right);
    sums.into_iter().chain(rest).sum()
}
