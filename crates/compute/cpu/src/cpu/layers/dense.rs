use super::CpuLayer;
use super::linear::Linear;
use crate::cpu::Cpu;
use crate::cpu::matrix::Matrix;
use crate::cpu::parameter::Parameter;
use crate::{Dense, PackedBatch};

pub struct DenseLayer(Linear);

impl DenseLayer {
    pub fn new(cpu: Cpu, spec: Dense) -> Self {
        Self(Linear::new(cpu, spec.outputs, spec.weights, spec.bias, spec.relu))
    }
}

impl CpuLayer for DenseLayer {
    fn forward(&mut self, batch: &PackedBatch, tensors: &[Parameter], x: &Matrix, y: &mut Matrix) {
        self.0.forward(tensors, batch.texts(), &x.values, &mut y.values);
    }

    fn backward(
        &mut self,
        batch: &PackedBatch,
        tensors: &mut [Parameter],
        x: &mut Matrix,
        y: &Matrix,
    ) {
        self.0.backward(tensors, batch.texts(), &x.values, y, Some(&mut x.gradient));
    }
}
