use super::CpuLayer;
use crate::PackedBatch;
use crate::cpu::matrix::Matrix;
use crate::cpu::parameter::Parameter;

pub struct LossLayer;

fn log_sum_exp(logits: &[f32]) -> f32 {
    let largest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    largest + logits.iter().map(|logit| (logit - largest).exp()).sum::<f32>().ln()
}

impl CpuLayer for LossLayer {
    fn forward(&mut self, batch: &PackedBatch, _: &[Parameter], x: &Matrix, y: &mut Matrix) {
        for (text, loss) in y.values.rows_mut(batch.texts()).enumerate() {
            let logits = x.values.row(text);
            loss[0] = log_sum_exp(logits) - logits[batch.labels()[text] as usize];
        }
    }

    fn backward(&mut self, batch: &PackedBatch, _: &mut [Parameter], x: &mut Matrix, _: &Matrix) {
        for (text, slopes) in x.gradient.rows_mut(batch.texts()).enumerate() {
            let logits = x.values.row(text);
            let normaliser = log_sum_exp(logits);
            for (class, (slope, logit)) in (0..).zip(slopes.iter_mut().zip(logits)) {
                let wanted = f32::from(class == batch.labels()[text]);
                *slope = ((logit - normaliser).exp() - wanted) / batch.texts() as f32;
            }
        }
    }
}
