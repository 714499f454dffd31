//! f32 products without AVX-512, by the `gemm` library's micro-kernels.
//!
//! Its whole product would repack the weights at every position, and picks an order of summation
//! by shape, which would make a score depend on its batch.

use gemm_common::microkernel::MicroKernelFn;
use gemm_f32::microkernel;

use super::{Left, Panel, Sums, even_runs};
use crate::cpu::line::{LANES, flat, flat_mut};

/// `by_rows[r - 1]` multiplies `r` of our rows by `lanes` of our columns.
#[derive(Clone, Copy)]
pub struct Kernels {
    by_rows: &'static [MicroKernelFn<f32>],
    lanes: usize,
}

#[cfg(target_arch = "x86_64")]
pub const AVX2: Kernels = Kernels { by_rows: &microkernel::fma::f32::UKR[1], lanes: 16 };

#[cfg(target_arch = "aarch64")]
pub const BASELINE: Kernels = Kernels { by_rows: &microkernel::neon::f32::UKR[3], lanes: 16 };

#[cfg(not(target_arch = "aarch64"))]
pub const BASELINE: Kernels = Kernels { by_rows: &microkernel::scalar::f32::UKR[1], lanes: 2 };

/// # Safety
/// The operands are f32 and passed the checks of [`super::multiply`], and the processor has the
/// kernels' instructions.
pub unsafe fn multiply(kernels: Kernels, left: Left, panel: Panel, sums: Sums) {
    // The library is column-major, so it sees the transposed product: our panel is on its left.
    for strip in 0..panel.strips {
        for (first, rows) in even_runs(left.rows, kernels.by_rows.len()) {
            for lane in (0..LANES).step_by(kernels.lanes) {
                let weights = flat(&panel.lines[strip * panel.stride..])[lane..].as_ptr();
                let result = &mut flat_mut(&mut sums.lines[strip * sums.stride + first..])[lane..];
                // SAFETY: the kernel reads `depth` words of `rows` rows and of one strip, and
                // writes `rows` lines, all within the bounds that the caller checked.
                unsafe {
                    kernels.by_rows[rows - 1](
                        kernels.lanes,
                        rows,
                        panel.depth,
                        result.as_mut_ptr(),
                        weights,
                        left.words[first * left.row_stride..].as_ptr(),
                        LANES as isize,
                        1,
                        LANES as isize,
                        left.depth_stride as isize,
                        left.row_stride as isize,
                        f32::from(sums.add),
                        1.0,
                        u8::from(sums.add),
                        false,
                        false,
                        false,
                        weights,
                    );
                }
            }
        }
    }
}
