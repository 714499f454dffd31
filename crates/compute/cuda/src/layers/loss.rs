//! Launches kernels/loss.cu.

use std::sync::Arc;

use bronca_compute::{ComputeError, Layer};

use crate::card::Card;
use crate::{Batch, Cuda, Matrix, Parameters};

pub(super) struct SoftmaxLoss {
    card: Arc<Card>,
    classes: usize,
}

impl SoftmaxLoss {
    pub fn new(card: &Arc<Card>, classes: usize) -> Self {
        Self { card: card.clone(), classes }
    }
}

impl Layer<Cuda> for SoftmaxLoss {
    fn forward(
        &mut self,
        batch: &Batch,
        _: &Parameters,
        input: &Matrix,
        output: &mut Matrix,
    ) -> Result<(), ComputeError> {
        let (card, texts) = (&self.card, batch.texts().most);
        let (x, losses) = (input.values.view(texts, self.classes), output.values.view(texts, 1));
        let grid = card.striding(texts);
        // SAFETY: the views check both shapes.
        Ok(unsafe { card.launch("loss_forward", grid, &[&batch.view(), &x, &losses]) }?)
    }

    fn backward(
        &mut self,
        batch: &Batch,
        _: &mut Parameters,
        input: &mut Matrix,
        _: &Matrix,
    ) -> Result<(), ComputeError> {
        let (card, texts) = (&self.card, batch.texts().most);
        let x = input.values.view(texts, self.classes);
        let dx = input.gradient().view(texts, self.classes);
        let grid = card.striding(texts);
        // SAFETY: the views check both shapes.
        Ok(unsafe { card.launch("loss_backward", grid, &[&batch.view(), &x, &dx]) }?)
    }
}
