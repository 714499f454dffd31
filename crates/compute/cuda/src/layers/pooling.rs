//! Launches kernels/pooling.cu.

use std::sync::Arc;

use bronca_compute::{self as spec, Capacity, ComputeError, Layer};

use crate::card::Card;
use crate::matrix::Array;
use crate::{Batch, Cuda, CudaError, Matrix, Parameters};

pub(super) struct Pooling {
    card: Arc<Card>,
    spec: spec::Pooling,
    /// `[B, columns]`: where forward found each maximum.
    winners: Array<i32>,
}

impl Pooling {
    pub fn new(
        card: &Arc<Card>,
        spec: &spec::Pooling,
        capacity: Capacity,
    ) -> Result<Self, CudaError> {
        let winners = Array::new(card, capacity.texts, spec.columns)?;
        Ok(Self { card: card.clone(), spec: spec.clone(), winners })
    }
}

impl Layer<Cuda> for Pooling {
    fn forward(
        &mut self,
        batch: &Batch,
        _: &Parameters,
        input: &Matrix,
        output: &mut Matrix,
    ) -> Result<(), ComputeError> {
        let (card, texts, columns) = (&self.card, batch.texts().most, self.spec.columns);
        let x = input.values.view(batch.tokens().most, columns);
        let y = output.values.part(texts, self.spec.offset, 2 * columns);
        let (winners, grid) = (self.winners.view(texts, columns), card.striding(texts * columns));
        // SAFETY: the views check every shape.
        Ok(unsafe { card.launch("pooling_forward", grid, &[&batch.view(), &x, &winners, &y]) }?)
    }

    fn backward(
        &mut self,
        batch: &Batch,
        _: &mut Parameters,
        input: &mut Matrix,
        output: &Matrix,
    ) -> Result<(), ComputeError> {
        let (card, texts, columns) = (&self.card, batch.texts().most, self.spec.columns);
        let dx = input.gradient().view(batch.tokens().most, columns);
        let dy = output.gradient().part(texts, self.spec.offset, 2 * columns);
        let (winners, grid) = (self.winners.view(texts, columns), card.striding(texts * columns));
        // SAFETY: the views check every shape.
        Ok(unsafe { card.launch("pooling_backward", grid, &[&batch.view(), &dy, &winners, &dx]) }?)
    }
}
