//! Clipping, Adam and repacking, in one pass over the weights.

use rayon::prelude::*;

use super::Cpu;
use super::line::{Line, flat, flat_mut};
use super::parameter::Parameter;
use crate::{Adam, StepScalars};

/// The moments of a weight that gets no gradient decay towards subnormal numbers, which some
/// processors handle a hundred times slower. Below this they are taken as zero.
const NEGLIGIBLE: f32 = 1e-30;

pub fn optimise(cpu: Cpu, adam: &Adam, step: StepScalars, parameters: &mut [Parameter]) {
    let squares = parameters.iter().flat_map(|parameter| &parameter.squares);
    let update = Update::clipped(*adam, step, squares.copied());
    parameters.par_iter_mut().with_max_len(1).for_each(|parameter| update.tensor(cpu, parameter));
}

#[derive(Clone, Copy)]
pub struct Update {
    adam: Adam,
    step: StepScalars,
    clip: f32,
}

impl Update {
    /// `squares` add up to the squared norm of all gradients together.
    pub fn clipped(adam: Adam, step: StepScalars, squares: impl Iterator<Item = f32>) -> Self {
        let norm = squares.map(f64::from).sum::<f64>().sqrt() as f32;
        Self { adam, step, clip: (adam.clip_norm / (norm + 1e-6)).min(1.0) }
    }

    pub fn with_step_size(self, step_size: f32) -> Self {
        Self { step: StepScalars { step_size, ..self.step }, ..self }
    }

    pub fn tensor(self, cpu: Cpu, parameter: &mut Parameter) {
        let (format, height) = (parameter.format, parameter.shape.height());
        let mut packed: Vec<_> =
            parameter.packed.chunks_mut(format.strip_lines(height)).map(Some).collect();
        packed.resize_with(parameter.shape.strips(), || None);
        let strips = (
            parameter.gradient.par_chunks(height),
            parameter.first_moment.par_chunks_mut(height),
            parameter.second_moment.par_chunks_mut(height),
            parameter.values.par_chunks_mut(height),
            packed,
        );
        strips.into_par_iter().for_each(|(gradient, first, second, values, packed)| {
            cpu.vectorised(
                #[inline(always)]
                || {
                    self.strip(gradient, first, second, values);
                    if let Some(packed) = packed {
                        format.pack_strip(height, |input| values[input], packed);
                    }
                },
            );
        });
    }

    #[inline(always)]
    pub fn strip(
        self,
        gradient: &[Line],
        first: &mut [Line],
        second: &mut [Line],
        values: &mut [Line],
    ) {
        let Self { adam, step, clip } = self;
        let flush = |moment: f32| if moment.abs() < NEGLIGIBLE { 0.0 } else { moment };
        let moments = flat_mut(first).iter_mut().zip(flat_mut(second));
        for ((value, gradient), (m, v)) in
            flat_mut(values).iter_mut().zip(flat(gradient)).zip(moments)
        {
            let g = gradient * clip;
            *m = flush(adam.beta1 * *m + (1.0 - adam.beta1) * g);
            *v = flush(adam.beta2 * *v + (1.0 - adam.beta2) * g * g);
            *value -= step.step_size * *m / (v.sqrt() * step.variance_correction + adam.epsilon);
        }
    }
}
