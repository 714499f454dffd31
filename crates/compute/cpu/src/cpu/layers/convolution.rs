use rayon::prelude::*;

use super::CpuLayer;
use super::linear::Linear;
use crate::cpu::Cpu;
use crate::cpu::matrix::{Matrix, Rows};
use crate::cpu::parameter::Parameter;
use crate::{Convolution, PackedBatch};

/// A linear layer over each token's window.
pub struct ConvolutionLayer {
    windows: Rows,
    linear: Linear,
}

impl ConvolutionLayer {
    pub fn new(cpu: Cpu, spec: Convolution) -> Self {
        let linear = Linear::new(cpu, spec.filters, spec.weights, spec.bias, true);
        Self { windows: Rows::new(spec.width * spec.inputs), linear }
    }
}

impl CpuLayer for ConvolutionLayer {
    fn forward(&mut self, batch: &PackedBatch, tensors: &[Parameter], x: &Matrix, y: &mut Matrix) {
        let tokens = batch.tokens().len();
        self.windows.par_rows_mut(tokens).enumerate().for_each(|(row, window)| {
            let (position, text) = batch.place(row);
            let mut rows = batch.rows_of(text).skip(position);
            for tap in window.chunks_mut(x.values.columns()) {
                match rows.next() {
                    Some(row) => tap.copy_from_slice(x.values.row(row)),
                    None => tap.fill(0.0),
                }
            }
        });
        self.linear.forward(tensors, tokens, &self.windows, &mut y.values);
    }

    fn backward(
        &mut self,
        batch: &PackedBatch,
        tensors: &mut [Parameter],
        _: &mut Matrix,
        y: &Matrix,
    ) {
        self.linear.backward(tensors, batch.tokens().len(), &self.windows, y, None);
    }
}
