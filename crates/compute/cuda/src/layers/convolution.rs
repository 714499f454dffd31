//! Launches kernels/convolution.cu, and then a dense layer over the windows.

use std::sync::Arc;

use bronca_compute::{self as spec, Capacity, ComputeError, Layer, Mode};

use super::dense::Dense;
use crate::card::Card;
use crate::{Batch, Cuda, CudaError, Matrix, Parameters};

pub(super) struct Convolution {
    inputs: usize,
    dense: Dense,
}

impl Convolution {
    pub fn new(
        card: &Arc<Card>,
        spec: &spec::Convolution,
        capacity: Capacity,
        mode: Mode,
    ) -> Result<Self, CudaError> {
        let &spec::Convolution { inputs, filters, width, weights, bias } = spec;
        let over_windows =
            spec::Dense { inputs: width * inputs, outputs: filters, relu: true, weights, bias };
        Ok(Self { inputs, dense: Dense::new(card, &over_windows, capacity.tokens(), mode)? })
    }
}

impl Layer<Cuda> for Convolution {
    fn forward(
        &mut self,
        batch: &Batch,
        parameters: &Parameters,
        input: &Matrix,
        output: &mut Matrix,
    ) -> Result<(), ComputeError> {
        let (card, tokens, columns) = (&self.dense.card, batch.tokens(), self.dense.x.columns);
        let x = input.values.view(tokens.most, self.inputs);
        let windows = self.dense.x.view(tokens.most, columns);
        let grid = card.striding(tokens.most * columns);
        // SAFETY: the views check both shapes.
        unsafe { card.launch("convolution_windows", grid, &[&batch.view(), &x, &windows]) }?;
        Ok(self.dense.apply(parameters, tokens, output)?)
    }

    fn backward(
        &mut self,
        batch: &Batch,
        parameters: &mut Parameters,
        _: &mut Matrix,
        output: &Matrix,
    ) -> Result<(), ComputeError> {
        self.dense.learn(parameters, batch.tokens(), output)?;
        Ok(())
    }
}
