//! A file for each layer, which owns its workspace and launches the kernels of the same name.

mod batch_norm;
mod convolution;
mod dense;
mod dropout;
mod embedding;
mod loss;
mod pooling;
mod recurrence;
mod recurrence_form;

use bronca_compute::{Capacity, Layer, LayerSpec, Mode};

use crate::{Cuda, CudaError};

const ONLY_TRAINING: &str = "a layer made for scoring never goes backward";

pub(crate) fn build(
    cuda: &Cuda,
    spec: &LayerSpec,
    capacity: Capacity,
    mode: Mode,
) -> Result<Box<dyn Layer<Cuda>>, CudaError> {
    let card = &cuda.card;
    Ok(match spec {
        LayerSpec::Embedding(spec) => Box::new(embedding::Embedding::new(card, spec, mode)),
        LayerSpec::Recurrence(spec) => {
            Box::new(recurrence::Recurrence::new(cuda, spec, capacity, mode)?)
        }
        LayerSpec::Convolution(spec) => {
            Box::new(convolution::Convolution::new(card, spec, capacity, mode)?)
        }
        LayerSpec::Pooling(spec) => Box::new(pooling::Pooling::new(card, spec, capacity)?),
        LayerSpec::Dense(spec) => Box::new(dense::Dense::new(card, spec, capacity.texts, mode)?),
        LayerSpec::BatchNorm(spec) => Box::new(batch_norm::BatchNorm::new(card, spec, mode)?),
        &LayerSpec::Dropout { columns, dropout } => {
            Box::new(dropout::Dropout::new(card, columns, dropout, mode))
        }
        &LayerSpec::SoftmaxLoss(heads) => Box::new(loss::SoftmaxLoss::new(card, heads)),
    })
}
