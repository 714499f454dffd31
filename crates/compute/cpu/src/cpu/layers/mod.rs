//! The layers, a file each. `crate::layers` has their equations.

mod batch_norm;
mod convolution;
mod dense;
mod dropout;
mod embedding;
mod linear;
mod loss;
mod pooling;
mod recurrence;

use super::matrix::Matrix;
use super::parameter::Parameter;
use super::{Cpu, Outcome};
use crate::{Layer, LayerSpec, Mode, PackedBatch};
pub use recurrence::exp2;

pub fn build(cpu: Cpu, spec: LayerSpec, mode: Mode) -> Box<dyn Layer<Cpu>> {
    match spec {
        LayerSpec::Embedding(spec) => Box::new(embedding::EmbeddingLayer { spec, mode }),
        LayerSpec::Recurrence(spec) => Box::new(recurrence::RecurrenceLayer::new(cpu, spec, mode)),
        LayerSpec::Convolution(spec) => Box::new(convolution::ConvolutionLayer::new(cpu, spec)),
        LayerSpec::Pooling(spec) => Box::new(pooling::PoolingLayer::new(cpu, spec, mode)),
        LayerSpec::Dense(spec) => Box::new(dense::DenseLayer::new(cpu, spec)),
        LayerSpec::BatchNorm(spec) => Box::new(batch_norm::BatchNormLayer::new(cpu, spec, mode)),
        LayerSpec::Dropout { dropout, .. } => Box::new(dropout::DropoutLayer { dropout, mode }),
        LayerSpec::SoftmaxLoss(heads) => Box::new(loss::LossLayer(heads)),
    }
}

/// A [`Layer`] on the CPU, where nothing can fail.
trait CpuLayer: Send {
    fn forward(&mut self, batch: &PackedBatch, tensors: &[Parameter], x: &Matrix, y: &mut Matrix);

    fn backward(
        &mut self,
        batch: &PackedBatch,
        tensors: &mut [Parameter],
        x: &mut Matrix,
        y: &Matrix,
    );
}

impl<L: CpuLayer> Layer<Cpu> for L {
    fn forward(
        &mut self,
        batch: &PackedBatch,
        parameters: &Vec<Parameter>,
        input: &Matrix,
        output: &mut Matrix,
    ) -> Outcome {
        CpuLayer::forward(self, batch, parameters, input, output);
        Ok(())
    }

    fn backward(
        &mut self,
        batch: &PackedBatch,
        parameters: &mut Vec<Parameter>,
        input: &mut Matrix,
        output: &Matrix,
    ) -> Outcome {
        CpuLayer::backward(self, batch, parameters, input, output);
        Ok(())
    }
}
