use super::CpuLayer;
use crate::cpu::matrix::Matrix;
use crate::cpu::parameter::Parameter;
use crate::{Embedding, Mode, PackedBatch};

pub struct EmbeddingLayer {
    pub spec: Embedding,
    pub mode: Mode,
}

impl CpuLayer for EmbeddingLayer {
    fn forward(&mut self, batch: &PackedBatch, _: &[Parameter], x: &Matrix, y: &mut Matrix) {
        let Embedding { dimensions, dropout } = self.spec;
        let masked = if self.mode == Mode::Training { batch.texts() * dimensions } else { 0 };
        let factor = |element| dropout.factor(batch.step().noise, element);
        let mask: Vec<f32> = (0..masked as u32).map(factor).collect();

        let tokens = batch.tokens();
        for (row, (vector, token)) in y.values.rows_mut(tokens.len()).zip(tokens).enumerate() {
            let first = x.values.row(token.first as usize);
            let second = x.values.row(token.second as usize);
            for ((value, first), second) in vector.iter_mut().zip(first).zip(second) {
                *value = (1.0 - token.weight) * first + token.weight * second;
            }
            if self.mode == Mode::Training {
                let (_, text) = batch.place(row);
                for (value, factor) in vector.iter_mut().zip(&mask[text * dimensions..]) {
                    *value *= factor;
                }
            }
        }
    }

    fn backward(&mut self, _: &PackedBatch, _: &mut [Parameter], _: &mut Matrix, _: &Matrix) {}
}
