use super::CpuLayer;
use crate::cpu::Cpu;
use crate::cpu::matrix::Matrix;
use crate::cpu::parameter::Parameter;
use crate::{BatchNorm, Mode, PackedBatch, Slot};

pub struct BatchNormLayer {
    cpu: Cpu,
    spec: BatchNorm,
    mode: Mode,
    /// The statistics that the last forward pass used, one for each column.
    mean: Vec<f32>,
    variance: Vec<f32>,
    inverse_deviation: Vec<f32>,
}

impl BatchNormLayer {
    pub fn new(cpu: Cpu, spec: BatchNorm, mode: Mode) -> Self {
        let (mean, variance, inverse_deviation) = Default::default();
        Self { cpu, spec, mode, mean, variance, inverse_deviation }
    }

    fn column_sums(&self, texts: usize, term: impl Fn(usize, usize) -> f32) -> Vec<f32> {
        let mut sums = vec![0.0; self.spec.columns];
        for text in 0..texts {
            sums.iter_mut().enumerate().for_each(|(column, sum)| *sum += term(text, column));
        }
        sums
    }

    fn normalised(&self, x: &[f32], column: usize) -> f32 {
        (x[column] - self.mean[column]) * self.inverse_deviation[column]
    }
}

impl CpuLayer for BatchNormLayer {
    fn forward(&mut self, batch: &PackedBatch, tensors: &[Parameter], x: &Matrix, y: &mut Matrix) {
        let (texts, x) = (batch.texts(), &x.values);
        if self.mode == Mode::Training {
            let share = 1.0 / texts as f32;
            self.mean = self.column_sums(texts, |text, column| x.row(text)[column] * share);
            self.variance = self.column_sums(texts, |text, column| {
                (x.row(text)[column] - self.mean[column]).powi(2) * share
            });
        } else {
            self.mean = tensors[self.spec.running_mean].vector().to_vec();
            self.variance = tensors[self.spec.running_variance].vector().to_vec();
        }
        let invert = |variance: &f32| (variance + self.spec.epsilon).sqrt().recip();
        self.inverse_deviation = self.variance.iter().map(invert).collect();

        let (scale, shift) = (tensors[self.spec.scale].vector(), tensors[self.spec.shift].vector());
        for (text, row) in y.values.rows_mut(texts).enumerate() {
            for (column, value) in row.iter_mut().enumerate() {
                *value = scale[column] * self.normalised(x.row(text), column) + shift[column];
            }
        }
    }

    fn backward(
        &mut self,
        batch: &PackedBatch,
        tensors: &mut [Parameter],
        x: &mut Matrix,
        y: &Matrix,
    ) {
        let (texts, spec) = (batch.texts(), &self.spec);
        let shift_slopes = self.column_sums(texts, |text, column| y.gradient.row(text)[column]);
        let scale_slopes = self.column_sums(texts, |text, column| {
            y.gradient.row(text)[column] * self.normalised(x.values.row(text), column)
        });

        let scale = tensors[spec.scale].vector();
        for (text, row) in x.gradient.rows_mut(texts).enumerate() {
            for (column, slope) in row.iter_mut().enumerate() {
                let normalised = self.normalised(x.values.row(text), column);
                let through_statistics = shift_slopes[column] + normalised * scale_slopes[column];
                let direct = y.gradient.row(text)[column] - through_statistics / texts as f32;
                *slope = scale[column] * self.inverse_deviation[column] * direct;
            }
        }
        tensors[spec.scale].write(self.cpu, Slot::Gradient, &scale_slopes);
        tensors[spec.shift].write(self.cpu, Slot::Gradient, &shift_slopes);

        let rate = batch.step().statistics_rate;
        for (tensor, seen) in
            [(spec.running_mean, &self.mean), (spec.running_variance, &self.variance)]
        {
            let pairs = tensors[tensor].vector().iter().zip(seen);
            let moved: Vec<f32> = pairs.map(|(old, seen)| old + rate * (seen - old)).collect();
            tensors[tensor].write(self.cpu, Slot::Value, &moved);
        }
    }
}
