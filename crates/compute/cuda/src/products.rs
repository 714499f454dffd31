//! Safe launches of kernels/products.cu and kernels/operands.cu.

use bronca_compute::Slot;

use crate::CudaError;
use crate::batch::Rows;
use crate::card::Card;
use crate::launch::{Grid, THREADS};
use crate::matrix::{Array, Half, padded};
use crate::parameters::Parameters;

/// `y = W x + b`, with the tensors named by index.
#[derive(Clone, Copy)]
pub(crate) struct Affine {
    pub inputs: usize,
    pub outputs: usize,
    pub weights: usize,
    pub bias: usize,
}

/// A block of four warps for each 64 x 64 results.
fn tiles(rows: usize, columns: usize, slices: usize) -> Grid {
    Grid::new([rows.div_ceil(64), columns.div_ceil(64), slices], 128)
}

impl Affine {
    /// Cuts the sum over the inputs into `slices`, and leaves each in its own rows of `y`.
    pub fn forward(
        self,
        card: &Card,
        parameters: &Parameters,
        rows: Rows,
        x: &Array<Half>,
        y: &Array<f32>,
        slices: usize,
    ) -> Result<(), CudaError> {
        let x = x.view(rows.most, self.inputs);
        let weights = parameters.operand(self.weights, self.outputs, self.inputs);
        let bias = parameters.vector(self.bias, Slot::Value, self.outputs);
        let depth = padded(self.inputs.div_ceil(slices)) as i32;
        let y = y.view(slices * rows.most, self.outputs);
        let grid = tiles(rows.most, self.outputs, slices);
        // SAFETY: the views check every shape.
        unsafe {
            card.launch("product_forward", grid, &[&rows.count, &x, &weights, &bias, &depth, &y])
        }
    }

    pub fn input_gradient(
        self,
        card: &Card,
        parameters: &Parameters,
        rows: Rows,
        dy: &Array<Half>,
        dx: &Array<f32>,
    ) -> Result<(), CudaError> {
        let (dy, dx) = (dy.view(rows.most, self.outputs), dx.view(rows.most, self.inputs));
        let weights = parameters.operand(self.weights, self.outputs, self.inputs);
        let grid = tiles(rows.most, self.inputs, 1);
        // SAFETY: the views check every shape.
        unsafe { card.launch("product_input_gradient", grid, &[&rows.count, &dy, &weights, &dx]) }
    }

    /// Sets the gradients of the weights and of the bias.
    pub fn weight_gradient(
        self,
        card: &Card,
        parameters: &mut Parameters,
        rows: Rows,
        dy: &Array<Half>,
        x: &Array<Half>,
    ) -> Result<(), CudaError> {
        let (dy, x) = (dy.view(rows.most, self.outputs), x.view(rows.most, self.inputs));
        let weights = parameters.gradient(self.weights, self.outputs, self.inputs);
        let bias = parameters.vector(self.bias, Slot::Gradient, self.outputs);
        let grid = tiles(self.outputs, self.inputs, 1);
        // SAFETY: the views check every shape.
        unsafe {
            card.launch("product_weight_gradient", grid, &[&rows.count, &dy, &x, &weights, &bias])
        }
    }

    pub fn transpose_weights(
        self,
        card: &Card,
        parameters: &Parameters,
        transposed: &Array<Half>,
    ) -> Result<(), CudaError> {
        let weights = parameters.operand(self.weights, self.outputs, self.inputs);
        let transposed = transposed.view(self.inputs, self.outputs);
        let grid = Grid::new([self.inputs.div_ceil(32), self.outputs.div_ceil(32), 1], THREADS);
        // SAFETY: the views check every shape, and both strides are whole tiles.
        unsafe { card.launch("transpose", grid, &[&weights, &transposed]) }
    }
}

/// Rounds `x` to 16 bits.
pub(crate) fn narrow(
    card: &Card,
    rows: Rows,
    x: &Array<f32>,
    y: &Array<Half>,
) -> Result<(), CudaError> {
    let grid = card.striding(rows.most * y.columns);
    let (x, y) = (x.view(rows.most, y.columns), y.view(rows.most, y.columns));
    // SAFETY: the views check both shapes.
    unsafe { card.launch("narrow", grid, &[&rows.count, &x, &y]) }
}
