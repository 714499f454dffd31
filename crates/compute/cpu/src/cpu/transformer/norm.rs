//! Layer normalisation of each row: `y = weights (x - mean) / sqrt(variance + epsilon) + bias`.

use rayon::prelude::*;

use super::shape::Affine;
use crate::Slot;
use crate::cpu::Cpu;
use crate::cpu::line::{LANES, Line, flat};
use crate::cpu::parameter::Parameter;
use crate::cpu::strips::{Strips, map_tasks, splat, total};

#[derive(Default)]
pub struct Norm {
    /// The caller puts `x` here, and `forward` standardises it in place.
    pub values: Strips,
    /// Each row's mean, and the reciprocal of its deviation.
    moments: Vec<(f32, f32)>,
}

impl Norm {
    pub fn forward(
        &mut self,
        cpu: Cpu,
        tensors: &[Parameter],
        own: Affine,
        epsilon: f32,
        y: &mut Strips,
    ) {
        let x = &self.values;
        let columns = (x.width * LANES) as f32;
        self.moments = x.by_row(
            cpu,
            #[inline(always)]
            |row| {
                let (mut sum, mut squares) = (Line::ZERO, Line::ZERO);
                for strip in 0..x.width {
                    sum = sum + x.line(row, strip);
                }
                let mean = total(sum) / columns;
                for strip in 0..x.width {
                    let centred = x.line(row, strip) - splat(mean);
                    squares = squares + centred * centred;
                }
                (mean, (total(squares) / columns + epsilon).sqrt().recip())
            },
        );
        let (moments, scales, shifts) = (&self.moments, &tensors[own.weights], &tensors[own.bias]);
        map_tasks(
            cpu,
            y.shaped_like(x).par_strips().zip(self.values.par_strips()),
            #[inline(always)]
            |strip, (y, x)| {
                let (scale, shift) = (scales.values[strip], shifts.values[strip]);
                for ((y, x), &(mean, reciprocal)) in y.iter_mut().zip(x).zip(moments) {
                    let standard = (*x - splat(mean)) * splat(reciprocal);
                    (*x, *y) = (standard, standard * scale + shift);
                }
            },
        );
    }

    /// Turns the gradient of `y` into that of `x`, and sets the tensors'.
    pub fn backward(
        &self,
        cpu: Cpu,
        tensors: &mut [Parameter],
        own: Affine,
        gradient: &mut Strips,
    ) {
        let (standard, scales) = (&self.values, &tensors[own.weights].values);
        let columns = (standard.width * LANES) as f32;
        let means = gradient.by_row(
            cpu,
            #[inline(always)]
            |row| {
                let (mut plain, mut weighted) = (Line::ZERO, Line::ZERO);
                for (strip, &scale) in scales.iter().enumerate() {
                    let slope = gradient.line(row, strip) * scale;
                    plain = plain + slope;
                    weighted = weighted + slope * standard.line(row, strip);
                }
                (total(plain) / columns, total(weighted) / columns)
            },
        );
        let sums = map_tasks(
            cpu,
            gradient.par_strips(),
            #[inline(always)]
            |strip, lines| {
                let (scale, mut of_scale, mut of_shift) = (scales[strip], Line::ZERO, Line::ZERO);
                for (row, (line, &x)) in lines.iter_mut().zip(standard.strip(strip)).enumerate() {
                    let ((plain, weighted), (_, reciprocal)) = (means[row], self.moments[row]);
                    let slope = *line;
                    (of_scale, of_shift) = (of_scale + slope * x, of_shift + slope);
                    let centred = slope * scale - splat(plain) - x * splat(weighted);
                    *line = centred * splat(reciprocal);
                }
                (of_scale, of_shift)
            },
        );
        let (of_scale, of_shift): (Vec<_>, Vec<_>) = sums.into_iter().unzip();
        tensors[own.weights].write(cpu, Slot::Gradient, flat(&of_scale));
        tensors[own.bias].write(cpu, Slot::Gradient, flat(&of_shift));
    }
}
