use rayon::prelude::*;

use super::CpuLayer;
use crate::cpu::Cpu;
use crate::cpu::matrix::{Matrix, Rows};
use crate::cpu::parameter::Parameter;
use crate::{Mode, PackedBatch, Pooling};

pub struct PoolingLayer {
    cpu: Cpu,
    spec: Pooling,
    mode: Mode,
    /// `[texts, columns]`: the position of each maximum, kept only in training.
    winners: Rows,
}

impl PoolingLayer {
    pub fn new(cpu: Cpu, spec: Pooling, mode: Mode) -> Self {
        Self { cpu, mode, winners: Rows::new(spec.columns), spec }
    }
}

#[inline(always)]
fn pool(batch: &PackedBatch, text: usize, x: &Rows, means: &mut [f32], maxima: &mut [f32]) {
    let length = batch.lengths()[text];
    means.fill(0.0);
    maxima.fill(if length == 0 { 0.0 } else { f32::NEG_INFINITY });
    let share = 1.0 / length as f32;
    for row in batch.rows_of(text) {
        for ((mean, maximum), &value) in means.iter_mut().zip(&mut *maxima).zip(x.row(row)) {
            *mean += value * share;
            *maximum = if value > *maximum { value } else { *maximum };
        }
    }
}

#[inline(always)]
fn find_winners(batch: &PackedBatch, text: usize, x: &Rows, maxima: &[f32], winners: &mut [f32]) {
    for position in (0..batch.lengths()[text] as usize).rev() {
        let values = x.row(batch.rows_at(position).start + text);
        for ((winner, maximum), value) in winners.iter_mut().zip(maxima).zip(values) {
            *winner = if value == maximum { position as f32 } else { *winner };
        }
    }
}

impl CpuLayer for PoolingLayer {
    fn forward(&mut self, batch: &PackedBatch, _: &[Parameter], x: &Matrix, y: &mut Matrix) {
        let (cpu, mode, Pooling { columns, offset }) = (self.cpu, self.mode, self.spec.clone());
        let texts = y.values.par_rows_mut(batch.texts());
        let texts = texts.zip(self.winners.par_rows_mut(batch.texts()));
        texts.enumerate().for_each(|(text, (pooled, winners))| {
            let (means, maxima) = pooled[offset..][..2 * columns].split_at_mut(columns);
            cpu.vectorised(
                #[inline(always)]
                || {
                    pool(batch, text, &x.values, means, maxima);
                    if mode == Mode::Training {
                        find_winners(batch, text, &x.values, maxima, winners);
                    }
                },
            );
        });
    }

    fn backward(&mut self, batch: &PackedBatch, _: &mut [Parameter], x: &mut Matrix, y: &Matrix) {
        let Pooling { columns, offset } = self.spec;
        x.gradient.par_rows_mut(batch.tokens().len()).enumerate().for_each(|(row, slopes)| {
            let (position, text) = batch.place(row);
            let share = 1.0 / batch.lengths()[text] as f32;
            let (means, maxima) = y.gradient.row(text)[offset..].split_at(columns);
            let sources = means.iter().zip(maxima).zip(self.winners.row(text));
            self.cpu.vectorised(
                #[inline(always)]
                || {
                    for (slope, ((mean, &maximum), &winner)) in slopes.iter_mut().zip(sources) {
                        let won = if winner == position as f32 { maximum } else { 0.0 };
                        *slope = mean * share + won;
                    }
                },
            );
        });
    }
}
