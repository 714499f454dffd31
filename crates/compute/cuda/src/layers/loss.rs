//! Launches kernels/loss.cu.

use std::sync::Arc;

use bronca_compute::{ComputeError, Heads, Layer};

use crate::card::Card;
use crate::{Batch, Cuda, Matrix, Parameters};

pub(super) struct SoftmaxLoss {
    card: Arc<Card>,
    heads: Heads,
}

impl SoftmaxLoss {
    pub fn new(card: &Arc<Card>, heads: Heads) -> Self {
        Self { card: card.clone(), heads }
    }

    /// The logits of a text, and how many of them share a softmax.
    fn widths(&self, batch: &Batch) -> (usize, i32) {
        assert!(self.heads.logits() <= batch.capacity().targets, "the batch has too few targets");
        (self.heads.logits(), self.heads.group() as i32)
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
        let (logits, group) = self.widths(batch);
        let (x, losses) = (input.values.view(texts, logits), output.values.view(texts, 1));
        let grid = card.striding(texts);
        // SAFETY: the views check both shapes, and `widths` the room for the targets.
        Ok(unsafe { card.launch("loss_forward", grid, &[&batch.view(), &group, &x, &losses]) }?)
    }

    fn backward(
        &mut self,
        batch: &Batch,
        _: &mut Parameters,
        input: &mut Matrix,
        _: &Matrix,
    ) -> Result<(), ComputeError> {
        let (card, texts) = (&self.card, batch.texts().most);
        let (logits, group) = self.widths(batch);
        let x = input.values.view(texts, logits);
        let dx = input.gradient().view(texts, logits);
        let grid = card.striding(texts);
        // SAFETY: the views check both shapes, and `widths` the room for the targets.
        Ok(unsafe { card.launch("loss_backward", grid, &[&batch.view(), &group, &x, &dx]) }?)
    }
}
