use super::CpuLayer;
use crate::cpu::matrix::Matrix;
use crate::cpu::parameter::Parameter;
use crate::{Heads, PackedBatch};

pub struct LossLayer(pub Heads);

impl CpuLayer for LossLayer {
    fn forward(&mut self, batch: &PackedBatch, _: &[Parameter], x: &Matrix, y: &mut Matrix) {
        for (text, loss) in y.values.rows_mut(batch.texts()).enumerate() {
            loss[0] = self.0.loss(x.values.row(text), batch.targets_of(text));
        }
    }

    fn backward(&mut self, batch: &PackedBatch, _: &mut [Parameter], x: &mut Matrix, _: &Matrix) {
        for (text, slopes) in x.gradient.rows_mut(batch.texts()).enumerate() {
            self.0.gradient(x.values.row(text), batch.targets_of(text), batch.texts(), slopes);
        }
    }
}
