//! `gelu(x) = x Φ(x)`, with the normal distribution's `Φ`.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LOG2_E};

use rayon::prelude::*;

use crate::cpu::Cpu;
use crate::cpu::layers::exp2;
use crate::cpu::line::flat_mut;
use crate::cpu::strips::{Strips, map_tasks};

/// In place. Training also wants the derivatives, for [`backward`].
pub fn forward(cpu: Cpu, x: &mut Strips, derivatives: Option<&mut Strips>) {
    let Some(derivatives) = derivatives else {
        map_tasks(
            cpu,
            x.par_strips(),
            #[inline(always)]
            |_, lines| {
                for value in flat_mut(lines) {
                    *value = gelu(*value).0;
                }
            },
        );
        return;
    };
    map_tasks(
        cpu,
        derivatives.shaped_like(x).par_strips().zip(x.par_strips()),
        #[inline(always)]
        |_, (derivatives, lines)| {
            for (value, derivative) in flat_mut(lines).iter_mut().zip(flat_mut(derivatives)) {
                (*value, *derivative) = gelu(*value);
            }
        },
    );
}

pub fn backward(cpu: Cpu, gradient: &mut Strips, derivatives: &Strips) {
    map_tasks(
        cpu,
        gradient.par_strips(),
        #[inline(always)]
        |strip, lines| {
            for (line, &derivative) in lines.iter_mut().zip(derivatives.strip(strip)) {
                *line = *line * derivative;
            }
        },
    );
}

/// The value and the derivative. `Φ` is Abramowitz and Stegun's 26.2.17, within 1e-7.
#[inline(always)]
fn gelu(x: f32) -> (f32, f32) {
    let density = exp2(x * x * (-0.5 * LOG2_E)) * (0.5 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2);
    let t = 1.0 / x.abs().mul_add(0.231_641_9, 1.0);
    let mut series: f32 = 1.330_274_5;
    for coefficient in [-1.821_255_9, 1.781_477_9, -0.356_563_78, 0.319_381_54] {
        series = series.mul_add(t, coefficient);
    }
    let tail = density * series * t;
    let below = if x < 0.0 { tail } else { 1.0 - tail };
    (x * below, x.mul_add(density, below))
}
