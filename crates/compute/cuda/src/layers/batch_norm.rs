//! Launches kernels/batch_norm.cu.

use std::sync::Arc;

use bronca_compute::{self as spec, ComputeError, Layer, Mode, Slot};

use super::ONLY_TRAINING;
use crate::card::Card;
use crate::launch::{Argument, Grid};
use crate::memory::{Buffer, Pointer};
use crate::{Batch, Cuda, CudaError, Matrix, Parameters};

/// The kernels' `Statistics` and `ScaleAndShift`.
type Pair = [Pointer<f32>; 2];

impl Argument for Pair {}

pub(super) struct BatchNorm {
    card: Arc<Card>,
    spec: spec::BatchNorm,
    /// In training, the batch's means and then its variances.
    found: Option<Buffer<f32>>,
}

impl BatchNorm {
    pub fn new(card: &Arc<Card>, spec: &spec::BatchNorm, mode: Mode) -> Result<Self, CudaError> {
        let found = (mode == Mode::Training).then(|| Buffer::uninitialised(card, 2 * spec.columns));
        Ok(Self { card: card.clone(), spec: spec.clone(), found: found.transpose()? })
    }

    fn found(&self) -> Option<Pair> {
        let (found, columns) = (self.found.as_ref()?, self.spec.columns);
        Some([found.at(0, columns), found.at(columns, columns)])
    }

    fn running(&self, parameters: &Parameters) -> Pair {
        let tensors = [self.spec.running_mean, self.spec.running_variance];
        tensors.map(|tensor| parameters.vector(tensor, Slot::Value, self.spec.columns))
    }

    fn learnt(&self, parameters: &Parameters, slot: Slot) -> Pair {
        let tensors = [self.spec.scale, self.spec.shift];
        tensors.map(|tensor| parameters.vector(tensor, slot, self.spec.columns))
    }

    fn warp_for_each_column(&self) -> Grid {
        self.card.striding(32 * self.spec.columns)
    }
}

impl Layer<Cuda> for BatchNorm {
    fn forward(
        &mut self,
        batch: &Batch,
        parameters: &Parameters,
        input: &Matrix,
        output: &mut Matrix,
    ) -> Result<(), ComputeError> {
        let (card, texts, columns) = (&self.card, batch.texts().most, self.spec.columns);
        let (x, y) = (input.values.view(texts, columns), output.values.view(texts, columns));
        if let Some(found) = self.found() {
            let grid = self.warp_for_each_column();
            // SAFETY: the views check every shape.
            unsafe { card.launch("batch_norm_statistics", grid, &[&batch.view(), &x, &found]) }?;
        }
        let statistics = self.found().unwrap_or_else(|| self.running(parameters));
        let learnt = self.learnt(parameters, Slot::Value);
        let arguments: [&dyn Argument; _] =
            [&batch.view(), &x, &statistics, &self.spec.epsilon, &learnt, &y];
        // SAFETY: the views check every shape.
        Ok(unsafe {
            card.launch("batch_norm_forward", card.striding(texts * columns), &arguments)
        }?)
    }

    fn backward(
        &mut self,
        batch: &Batch,
        parameters: &mut Parameters,
        input: &mut Matrix,
        output: &Matrix,
    ) -> Result<(), ComputeError> {
        let (texts, columns) = (batch.texts().most, self.spec.columns);
        let arguments: [&dyn Argument; _] = [
            &batch.view(),
            &input.values.view(texts, columns),
            &output.gradient().view(texts, columns),
            &self.found().expect(ONLY_TRAINING),
            &self.spec.epsilon,
            &self.learnt(parameters, Slot::Value),
            &self.learnt(parameters, Slot::Gradient),
            &self.running(parameters),
            &input.gradient().view(texts, columns),
        ];
        let grid = self.warp_for_each_column();
        // SAFETY: the views check every shape.
        Ok(unsafe { self.card.launch("batch_norm_backward", grid, &arguments) }?)
    }
}
