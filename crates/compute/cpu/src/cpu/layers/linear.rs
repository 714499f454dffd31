//! `y = W x + b` for each row, with or without ReLU: all of a dense layer, and most of a convolution.

use rayon::prelude::*;

use crate::Slot;
use crate::cpu::Cpu;
use crate::cpu::gradient::{Transposed, weight_gradient};
use crate::cpu::line::{LANES, Line, room};
use crate::cpu::matrix::{Matrix, Rows};
use crate::cpu::pack::{PackedColumns, PackedRows};
use crate::cpu::parameter::Parameter;
use crate::cpu::product::{Panel, Sums, multiply};

/// Strips to a task: the fewest that keep the multipliers busy.
const GROUP: usize = 2;

pub struct Linear {
    cpu: Cpu,
    weights: usize,
    bias: usize,
    relu: bool,
    rows: PackedRows,
    columns: PackedColumns,
    transposed: Transposed,
    /// The gradient before the activation.
    slopes: Rows,
    /// A product as `[strip][row]`, in which each task owns a stretch.
    product: Vec<Line>,
}

impl Linear {
    pub fn new(cpu: Cpu, outputs: usize, weights: usize, bias: usize, relu: bool) -> Self {
        let (rows, columns, product) = Default::default();
        let (transposed, slopes) = (Transposed::new(), Rows::new(outputs));
        Self { cpu, weights, bias, relu, rows, columns, transposed, slopes, product }
    }

    pub fn forward(&mut self, tensors: &[Parameter], count: usize, x: &Rows, y: &mut Rows) {
        let (weights, bias) = (&tensors[self.weights], tensors[self.bias].vector());
        self.rows.pack_matrix(self.cpu, weights.format, count, x);
        let panel = |first, strips| weights.panel(first, strips);
        multiply_into(self.cpu, &self.rows, panel, &mut self.product, y);
        let floor = if self.relu { 0.0 } else { f32::NEG_INFINITY };
        y.par_rows_mut(count).for_each(|row| {
            for (value, bias) in row.iter_mut().zip(bias) {
                // Unlike `max`, `clamp` lets a NaN through to the loss, which reports it.
                *value = (*value + bias).clamp(floor, f32::INFINITY);
            }
        });
    }

    /// Sets the gradients of the weights and the bias.
    pub fn backward(&mut self, tensors: &mut [Parameter], count: usize, x: &Rows, y: &Matrix) {
        let mut bias_slopes = vec![0.0; self.slopes.columns()];
        for (row, slopes) in self.slopes.rows_mut(count).enumerate() {
            let outputs = y.values.row(row).iter().zip(y.gradient.row(row));
            for ((slope, total), (&value, &gradient)) in
                slopes.iter_mut().zip(&mut bias_slopes).zip(outputs)
            {
                *slope = if self.relu && value <= 0.0 { 0.0 } else { gradient };
                *total += *slope;
            }
        }
        tensors[self.bias].write(self.cpu, Slot::Gradient, &bias_slopes);

        let (weights, slopes) = (&mut tensors[self.weights], &self.slopes);
        self.columns.pack_matrix(self.cpu, weights.format, count, x);
        let slope = |row, strip| slopes.lines(row)[strip];
        weight_gradient(self.cpu, weights, GROUP, &self.columns, slope);
    }

    /// Follows `backward`, and sets the gradient of `x`.
    pub fn backward_to_input(&mut self, tensors: &[Parameter], count: usize, gradient: &mut Rows) {
        let weights = &tensors[self.weights];
        self.transposed.refresh(self.cpu, weights);
        self.rows.pack_matrix(self.cpu, weights.format, count, &self.slopes);
        let panel = |first, strips| self.transposed.panel(first, strips);
        multiply_into(self.cpu, &self.rows, panel, &mut self.product, gradient);
    }
}

fn multiply_into<'a>(
    cpu: Cpu,
    left: &PackedRows,
    panel: impl Fn(usize, usize) -> Panel<'a> + Sync,
    workspace: &mut Vec<Line>,
    result: &mut Rows,
) {
    let count = left.count();
    if count == 0 {
        return;
    }
    let product = room(workspace, result.width() * count);
    product.par_chunks_mut(GROUP * count).enumerate().for_each(|(task, lines)| {
        let panel = panel(task * GROUP, lines.len() / count);
        multiply(cpu, left.rows(0, count), panel, Sums { lines, stride: count, add: false });
    });
    result.par_rows_mut(count).enumerate().for_each(|(row, values)| {
        for (strip, values) in values.chunks_mut(LANES).enumerate() {
            product[strip * count + row].store(values);
        }
    });
}
