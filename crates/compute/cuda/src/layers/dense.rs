//! Launches kernels/dense.cu, and the products around it.

use std::sync::Arc;

use bronca_compute::{self as spec, ComputeError, Layer, Mode};

use super::ONLY_TRAINING;
use crate::batch::Rows;
use crate::card::Card;
use crate::matrix::{Array, Half};
use crate::products::{Affine, narrow};
use crate::{Batch, Cuda, CudaError, Matrix, Parameters};

/// The most terms that one block sums. The slices depend on the inputs alone, so a row's result
/// does not depend on its batch.
const SLICE_DEPTH: usize = 256;

pub(super) struct Dense {
    pub card: Arc<Card>,
    affine: Affine,
    relu: bool,
    /// `[R, I]`: the input, kept from forward to backward.
    pub x: Array<Half>,
    slice_count: usize,
    /// `[slice_count * R, O]`, within forward.
    slices: Array<f32>,
    /// `[R, O]`: the gradient before the activation, within backward.
    dz: Option<Array<Half>>,
}

impl Dense {
    pub fn new(
        card: &Arc<Card>,
        spec: &spec::Dense,
        rows: usize,
        mode: Mode,
    ) -> Result<Self, CudaError> {
        let &spec::Dense { inputs, outputs, relu, weights, bias } = spec;
        let slice_count = inputs.div_ceil(SLICE_DEPTH);
        Ok(Self {
            card: card.clone(),
            affine: Affine { inputs, outputs, weights, bias },
            relu,
            x: Array::operand(card, rows, inputs)?,
            slice_count,
            slices: Array::new(card, slice_count * rows, outputs)?,
            dz: (mode == Mode::Training)
                .then(|| Array::operand(card, rows, outputs))
                .transpose()?,
        })
    }

    /// Sets `output` from `x`.
    pub fn apply(
        &self,
        parameters: &Parameters,
        rows: Rows,
        output: &Matrix,
    ) -> Result<(), CudaError> {
        let (card, outputs) = (&self.card, self.affine.outputs);
        self.affine.forward(card, parameters, rows, &self.x, &self.slices, self.slice_count)?;
        let (slices, count) = (self.slices.whole(), self.slice_count as i32);
        let (y, grid) =
            (output.values.view(rows.most, outputs), card.striding(rows.most * outputs));
        // SAFETY: the view checks the output's shape, and the product has checked the slices'.
        unsafe {
            card.launch("dense_forward", grid, &[&rows.count, &slices, &count, &self.relu, &y])
        }
    }

    /// Sets the tensors' gradients from `output`'s, and returns `dz`.
    pub fn learn(
        &self,
        parameters: &mut Parameters,
        rows: Rows,
        output: &Matrix,
    ) -> Result<&Array<Half>, CudaError> {
        let (card, outputs) = (&self.card, self.affine.outputs);
        let gradient = self.dz.as_ref().expect(ONLY_TRAINING);
        let y = output.values.view(rows.most, outputs);
        let dy = output.gradient().view(rows.most, outputs);
        let (dz, grid) = (gradient.view(rows.most, outputs), card.striding(rows.most * outputs));
        // SAFETY: the views check every shape.
        unsafe { card.launch("dense_backward", grid, &[&rows.count, &y, &dy, &self.relu, &dz]) }?;
        self.affine.weight_gradient(card, parameters, rows, gradient, &self.x)?;
        Ok(gradient)
    }
}

impl Layer<Cuda> for Dense {
    fn forward(
        &mut self,
        batch: &Batch,
        parameters: &Parameters,
        input: &Matrix,
        output: &mut Matrix,
    ) -> Result<(), ComputeError> {
        narrow(&self.card, batch.texts(), &input.values, &self.x)?;
        Ok(self.apply(parameters, batch.texts(), output)?)
    }

    fn backward(
        &mut self,
        batch: &Batch,
        parameters: &mut Parameters,
        input: &mut Matrix,
        output: &Matrix,
    ) -> Result<(), ComputeError> {
        let dz = self.learn(parameters, batch.texts(), output)?;
        Ok(self.affine.input_gradient(
            &self.card,
            parameters,
            batch.texts(),
            dz,
            input.gradient(),
        )?)
    }
}
