//! Launches kernels/dropout.cu.

use std::sync::Arc;

use bronca_compute::{self as spec, ComputeError, Layer, Mode};

use crate::card::Card;
use crate::launch::Argument;
use crate::matrix::Array;
use crate::{Batch, Cuda, Matrix, Parameters};

/// A kernel's `Dropout`.
#[repr(C)]
pub(super) struct Mask {
    rate: f32,
    stream: u32,
}

impl Argument for Mask {}

impl Mask {
    pub fn new(dropout: spec::Dropout, mode: Mode) -> Self {
        let rate = if mode == Mode::Training { dropout.rate } else { 0.0 };
        Self { rate, stream: dropout.stream }
    }
}

pub(super) struct Dropout {
    card: Arc<Card>,
    columns: usize,
    mask: Mask,
}

impl Dropout {
    pub fn new(card: &Arc<Card>, columns: usize, dropout: spec::Dropout, mode: Mode) -> Self {
        Self { card: card.clone(), columns, mask: Mask::new(dropout, mode) }
    }

    fn apply(&self, batch: &Batch, x: &Array<f32>, y: &Array<f32>) -> Result<(), ComputeError> {
        let texts = batch.texts().most;
        let (x, y) = (x.view(texts, self.columns), y.view(texts, self.columns));
        let grid = self.card.striding(texts * self.columns);
        // SAFETY: the views check both shapes.
        Ok(unsafe { self.card.launch("drop_out", grid, &[&batch.view(), &x, &self.mask, &y]) }?)
    }
}

impl Layer<Cuda> for Dropout {
    fn forward(
        &mut self,
        batch: &Batch,
        _: &Parameters,
        input: &Matrix,
        output: &mut Matrix,
    ) -> Result<(), ComputeError> {
        self.apply(batch, &input.values, &output.values)
    }

    fn backward(
        &mut self,
        batch: &Batch,
        _: &mut Parameters,
        input: &mut Matrix,
        output: &Matrix,
    ) -> Result<(), ComputeError> {
        self.apply(batch, output.gradient(), input.gradient())
    }
}
