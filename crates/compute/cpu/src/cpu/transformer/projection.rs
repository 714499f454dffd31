//! `y = W x + b` for each row. `tensors` starts with `W`, `b` and the input's scale.

use rayon::prelude::*;

use super::strips::{Strips, map_tasks, sum_of};
use crate::Slot;
use crate::cpu::Cpu;
use crate::cpu::gradient::{Transposed, weight_gradient};
use crate::cpu::line::{Line, flat};
use crate::cpu::pack::{Format, PackedColumns, PackedRows};
use crate::cpu::parameter::Parameter;
use crate::cpu::product::{Sums, multiply};

/// Strips to a task, which makes the widest register tile of eight rows.
const GROUP: usize = 3;

/// The packed operands. All projections share them, so that they stay in the cache.
pub struct Projector {
    cpu: Cpu,
    rows: PackedRows,
    columns: PackedColumns,
    transposed: Transposed,
}

/// Where [`Projector::backward`] puts the gradient of `x`.
pub enum Target<'a> {
    Set(&'a mut Strips),
    Add(&'a mut Strips),
}

impl Projector {
    pub fn new(cpu: Cpu) -> Self {
        let (rows, columns) = Default::default();
        Self { cpu, rows, columns, transposed: Transposed::new() }
    }

    pub fn forward(&mut self, tensors: &[Parameter], x: &Strips, y: &mut Strips) {
        let (cpu, weights, biases) = (self.cpu, &tensors[0], &tensors[1].values);
        let scales = (weights.format == Format::Int8).then_some(&tensors[2].values[..]);
        self.pack_rows(weights.format, x, scales);
        let left = self.rows.rows(0, x.rows);
        map_tasks(
            cpu,
            y.reshape(x.rows, biases.len()).par_chunks_mut(GROUP * x.rows),
            #[inline(always)]
            |task, lines| {
                for (strip, &bias) in lines.chunks_mut(x.rows).zip(&biases[task * GROUP..]) {
                    strip.fill(bias);
                }
                let panel = weights.panel(task * GROUP, lines.len() / x.rows);
                multiply(cpu, left, panel, Sums { lines, stride: x.rows, add: true });
            },
        );
    }

    /// From the gradient of `y`, sets those of `W` and `b` and gives that of `x`.
    pub fn backward(&mut self, tensors: &mut [Parameter], x: &Strips, dy: &Strips, dx: Target) {
        let (cpu, format, rows) = (self.cpu, tensors[0].format, x.rows);
        let of_bias = map_tasks(
            cpu,
            dy.lines().par_chunks(rows),
            #[inline(always)]
            |_, lines| sum_of(lines),
        );
        tensors[1].write(cpu, Slot::Gradient, flat(&of_bias));
        self.pack_rows(format, dy, None);
        self.columns.pack(cpu, format, (rows, x.width), |row, strip| x.line(row, strip));
        let slope = |row, strip| dy.line(row, strip);
        weight_gradient(cpu, &mut tensors[0], GROUP, &self.columns, slope);

        let (dx, add) = match dx {
            Target::Set(dx) => (dx.shaped_like(x), false),
            Target::Add(dx) => (dx, true),
        };
        self.transposed.refresh(cpu, &tensors[0]);
        dx.lines_mut().par_chunks_mut(GROUP * rows).enumerate().for_each(|(task, lines)| {
            let panel = self.transposed.panel(task * GROUP, lines.len() / rows);
            multiply(cpu, self.rows.rows(0, rows), panel, Sums { lines, stride: rows, add });
        });
    }

    fn pack_rows(&mut self, format: Format, x: &Strips, scales: Option<&[Line]>) {
        self.rows.pack(
            self.cpu,
            format,
            (x.rows, x.width),
            #[inline(always)]
            |row, lines| {
                for (strip, line) in lines.iter_mut().enumerate() {
                    *line = match scales {
                        Some(scales) => x.line(row, strip) * scales[strip],
                        None => x.line(row, strip),
                    };
                }
            },
        );
    }
}

/// What to multiply each column of `x` by before it is rounded to int8.
///
/// A few columns of a trained encoder are many times the rest, and would leave them a handful of
/// levels. As in SmoothQuant (Xiao et al., 2023), the weights take on half of that excess.
pub fn input_scale(x: &Strips) -> Vec<f32> {
    let mut peaks = vec![Line::ZERO; x.width];
    for (peaks, lines) in peaks.iter_mut().zip(x.lines().chunks(x.rows)) {
        for line in lines {
            peaks.0.iter_mut().zip(line.0).for_each(|(peak, value)| *peak = peak.max(value.abs()));
        }
    }
    let mut sorted = flat(&peaks).to_vec();
    sorted.sort_by(f32::total_cmp);
    let usual = sorted[sorted.len() / 2].max(1e-3);
    flat(&peaks).iter().map(|peak| (usual / peak.max(usual)).sqrt()).collect()
}
