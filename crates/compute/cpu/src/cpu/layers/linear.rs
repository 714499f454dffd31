//! A projection of row-major matrices, with or without ReLU: all of a dense layer, and most of a
//! convolution.

use rayon::prelude::*;

use crate::cpu::Cpu;
use crate::cpu::line::LANES;
use crate::cpu::matrix::{Matrix, Rows};
use crate::cpu::parameter::Parameter;
use crate::cpu::projection::{Projection, Projector, Target};
use crate::cpu::strips::Strips;

/// Strips to a task: the fewest that keep the multipliers busy.
const GROUP: usize = 2;

pub struct Linear {
    projection: Projection,
    relu: bool,
    projector: Projector,
    /// The gradient before the activation.
    slopes: Rows,
    product: Strips,
}

impl Linear {
    pub fn new(cpu: Cpu, outputs: usize, weights: usize, bias: usize, relu: bool) -> Self {
        Self {
            projection: Projection { weights, bias, input_scale: None },
            relu,
            projector: Projector::new(cpu, GROUP),
            slopes: Rows::new(outputs),
            product: Strips::default(),
        }
    }

    pub fn forward(&mut self, tensors: &[Parameter], count: usize, x: &Rows, y: &mut Rows) {
        self.projector.forward(tensors, self.projection, &(x, count), &mut self.product);
        self.store_product(if self.relu { 0.0 } else { f32::NEG_INFINITY }, y);
    }

    /// Sets the gradients of the weights and the bias, and `dx` to that of `x`.
    pub fn backward(
        &mut self,
        tensors: &mut [Parameter],
        count: usize,
        x: &Rows,
        y: &Matrix,
        dx: Option<&mut Rows>,
    ) {
        for (row, slopes) in self.slopes.rows_mut(count).enumerate() {
            let outputs = y.values.row(row).iter().zip(y.gradient.row(row));
            for (slope, (&value, &gradient)) in slopes.iter_mut().zip(outputs) {
                *slope = if self.relu && value <= 0.0 { 0.0 } else { gradient };
            }
        }
        let target = if dx.is_some() { Target::Set(&mut self.product) } else { Target::Nowhere };
        let (x, dy) = ((x, count), (&self.slopes, count));
        self.projector.backward(tensors, self.projection, &x, &dy, target);
        if let Some(dx) = dx {
            self.store_product(f32::NEG_INFINITY, dx);
        }
    }

    fn store_product(&self, floor: f32, result: &mut Rows) {
        result.par_rows_mut(self.product.rows).enumerate().for_each(|(row, values)| {
            for (strip, values) in values.chunks_mut(LANES).enumerate() {
                self.product.line(row, strip).store(values);
            }
            // Unlike `max`, `clamp` lets a NaN through to the loss, which reports it.
            values.iter_mut().for_each(|value| *value = value.clamp(floor, f32::INFINITY));
        });
    }
}
