//! Launches kernels/embedding.cu.

use std::sync::Arc;

use bronca_compute::{self as spec, ComputeError, Layer, Mode};

use super::dropout::Mask;
use crate::card::Card;
use crate::{Batch, Cuda, Matrix, Parameters};

pub(super) struct Embedding {
    card: Arc<Card>,
    dimensions: usize,
    mask: Mask,
}

impl Embedding {
    pub fn new(card: &Arc<Card>, spec: &spec::Embedding, mode: Mode) -> Self {
        let mask = Mask::new(spec.dropout, mode);
        Self { card: card.clone(), dimensions: spec.dimensions, mask }
    }
}

impl Layer<Cuda> for Embedding {
    fn forward(
        &mut self,
        batch: &Batch,
        _: &Parameters,
        input: &Matrix,
        output: &mut Matrix,
    ) -> Result<(), ComputeError> {
        let tokens = batch.tokens().most;
        let (vectors, words) = (input.values.view(1, self.dimensions), input.values.rows as i32);
        let y = output.values.view(tokens, self.dimensions);
        let (card, grid) = (&self.card, self.card.striding(tokens * self.dimensions));
        // SAFETY: the views check both shapes, and the kernel keeps each word below `words`.
        Ok(unsafe {
            card.launch("embed", grid, &[&batch.view(), &vectors, &words, &self.mask, &y])
        }?)
    }

    fn backward(
        &mut self,
        _: &Batch,
        _: &mut Parameters,
        _: &mut Matrix,
        _: &Matrix,
    ) -> Result<(), ComputeError> {
        Ok(())
    }
}
