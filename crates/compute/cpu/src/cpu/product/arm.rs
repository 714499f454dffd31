//! int8 products on Arm, by `rten-gemm`, which picks the processor's best instructions for them.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, PackedBMatrix};
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, NdTensor};

use super::{Left, Panel, Sums};
use crate::cpu::footer::Footer;
use crate::cpu::line::{LANES, Line};

type Executor = GemmExecutor<u8, i8, i32>;

/// The numbers in a word.
const BYTES: usize = 4;

/// A strip's levels, in the library's layout.
pub struct Strip(PackedBMatrix<i8>);

impl Strip {
    /// `lines` leave out the footer.
    pub fn new(lines: &[Line]) -> Self {
        let words: &[[[i8; BYTES]; LANES]] = bytemuck::cast_slice(lines);
        let level = |[depth, column]: [usize; 2]| words[depth / BYTES][column][depth % BYTES];
        let levels = NdTensor::from_fn([BYTES * lines.len(), LANES], level);
        Self(Executor::default().prepack_b(levels.view()))
    }
}

/// `strips` are the panel's own, and each row's words lie side by side.
pub fn multiply(left: Left, panel: Panel, strips: &[Strip], mut sums: Sums) {
    let executor = Executor::default();
    let (shape, strides) = ([left.rows, BYTES * panel.depth], [BYTES * left.row_stride, 1]);
    let rows = Matrix::from_slice_with_strides(shape, bytemuck::cast_slice(left.words), strides);
    let rows = executor.prepack_a(rows.expect("the words hold all rows"));
    let mut totals = vec![[0; LANES]; left.rows];
    let footers = panel.lines.chunks(panel.stride).map(Footer::of);
    for (strip, (Strip(levels), footer)) in strips.iter().zip(footers).enumerate() {
        let (rows, levels) = (GemmInputA::Packed(&rows), GemmInputB::Packed(levels));
        let multiplied = executor.gemm(totals.as_flattened_mut(), rows, levels, Default::default());
        multiplied.expect("both operands have the panel's depth");
        for (row, &total) in totals.iter().enumerate() {
            sums.put(strip, row, footer.scaled(total, left.scales[row]));
        }
    }
}
