//! Dropout. A backward pass draws the forward pass's mask again, so none is kept.

use crate::Dropout;
use crate::cpu::Cpu;
use crate::cpu::line::{LANES, Line, flat_mut};
use crate::cpu::strips::{Strips, map_tasks};

/// The default drops nothing.
#[derive(Clone, Copy, Default)]
pub struct Mask {
    rate: f32,
    noise: u32,
    stream: u32,
}

impl Mask {
    pub fn new(rate: f32, noise: u32) -> Self {
        Self { rate, noise, stream: 0 }
    }

    /// An independent mask for each place below 128, at any depth of nesting in use.
    pub fn at(self, place: usize) -> Self {
        Self { stream: self.stream * 128 + place as u32 + 1, ..self }
    }

    /// `first` numbers the first element.
    #[inline(always)]
    pub fn apply(self, first: usize, lines: &mut [Line]) {
        if self.rate > 0.0 {
            let dropout = Dropout { rate: self.rate, stream: self.stream };
            for (index, value) in flat_mut(lines).iter_mut().enumerate() {
                *value *= dropout.factor(self.noise, (first as u32).wrapping_add(index as u32));
            }
        }
    }

    /// Masks `x`, and adds `residual` if there is one.
    pub fn drop_and_add(self, cpu: Cpu, x: &mut Strips, residual: Option<&Strips>) {
        map_tasks(
            cpu,
            x.par_strips(),
            #[inline(always)]
            |strip, lines| {
                self.apply(strip * lines.len() * LANES, lines);
                if let Some(residual) = residual {
                    for (line, &added) in lines.iter_mut().zip(residual.strip(strip)) {
                        *line = *line + added;
                    }
                }
            },
        );
    }

    pub fn drop_into(self, cpu: Cpu, x: &Strips, dropped: &mut Strips) {
        map_tasks(
            cpu,
            dropped.shaped_like(x).par_strips(),
            #[inline(always)]
            |strip, lines| {
                lines.copy_from_slice(x.strip(strip));
                self.apply(strip * lines.len() * LANES, lines);
            },
        );
    }
}
