use super::CpuLayer;
use crate::cpu::matrix::{Matrix, Rows};
use crate::cpu::parameter::Parameter;
use crate::{Dropout, Mode, PackedBatch};

pub struct DropoutLayer {
    pub dropout: Dropout,
    pub mode: Mode,
}

impl DropoutLayer {
    fn mask(&self, batch: &PackedBatch, from: &Rows, to: &mut Rows) {
        for (text, row) in to.rows_mut(batch.texts()).enumerate() {
            row.copy_from_slice(from.row(text));
            if self.mode == Mode::Training {
                for (element, value) in ((text * row.len()) as u32..).zip(row) {
                    *value *= self.dropout.factor(batch.step().noise, element);
                }
            }
        }
    }
}

impl CpuLayer for DropoutLayer {
    fn forward(&mut self, batch: &PackedBatch, _: &[Parameter], x: &Matrix, y: &mut Matrix) {
        self.mask(batch, &x.values, &mut y.values);
    }

    fn backward(&mut self, batch: &PackedBatch, _: &mut [Parameter], x: &mut Matrix, y: &Matrix) {
        self.mask(batch, &y.gradient, &mut x.gradient);
    }
}
