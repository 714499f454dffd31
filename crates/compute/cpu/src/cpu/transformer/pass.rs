//! The whole encoder, from word vectors to margins and back.

use super::TransformerShape;
use super::block::{Block, Shared};
use super::mask::Mask;
use super::norm::Norm;
use super::projection::input_scale;
use super::shape::{BLOCK_TENSORS, EMBEDDING_NORM, FIRST_BLOCK, HEAD, POSITIONS};
use super::strips::{Strips, map_tasks, splat, sum_of};
use crate::cpu::Cpu;
use crate::cpu::line::{LANES, Line, dot, flat, lines_for};
use crate::cpu::parameter::Parameter;
use crate::{Mode, Slot};

pub struct Pass {
    shared: Shared,
    embedding_norm: Norm,
    /// Scoring has one, which every layer reuses.
    blocks: Vec<Block>,
    /// The hidden states between layers, and then their gradient.
    stream: Strips,
    /// Each text's mean state.
    means: Vec<Vec<Line>>,
}

impl Pass {
    pub fn new(cpu: Cpu, shape: TransformerShape, mode: Mode) -> Self {
        let kept = if mode == Mode::Training { shape.layers } else { 1 };
        let blocks = (0..kept).map(|_| Block::default()).collect();
        let (embedding_norm, stream, means) = Default::default();
        Self { shared: Shared::new(cpu, shape, mode), embedding_norm, blocks, stream, means }
    }

    /// Each text is its tokens' word vectors: one at least, and no more than there are positions.
    pub fn forward(
        &mut self,
        tensors: &[Parameter],
        texts: &[Vec<&[f32]>],
        mask: Mask,
    ) -> Vec<f32> {
        let Shared { cpu, shape, .. } = self.shared;
        self.embed(&tensors[POSITIONS].values, texts);
        let stream = &mut self.stream;
        self.embedding_norm.forward(cpu, &tensors[EMBEDDING_NORM..], shape.epsilon, stream);
        mask.drop_and_add(cpu, stream, None);
        let kept = self.blocks.len();
        for (layer, tensors) in tensors[FIRST_BLOCK..].chunks(BLOCK_TENSORS).enumerate() {
            self.blocks[layer % kept].forward(&mut self.shared, tensors, mask.at(layer), stream);
        }

        self.means.clear();
        for text in &self.shared.texts {
            let share = splat((text.len() as f32).recip());
            let mean = |strip| sum_of(&stream.strip(strip)[text.clone()]) * share;
            self.means.push((0..stream.width).map(mean).collect());
        }
        let (weights, bias) = (tensors[HEAD].vector(), tensors[HEAD + 1].vector()[0]);
        self.means.iter().map(|mean| dot(flat(mean), weights) + bias).collect()
    }

    fn embed(&mut self, positions: &[Line], texts: &[Vec<&[f32]>]) {
        let (width, mut rows) = (lines_for(self.shared.shape.hidden), 0);
        self.shared.texts.clear();
        for text in texts {
            assert!((1..=self.shared.shape.positions).contains(&text.len()));
            self.shared.texts.push(rows..rows + text.len());
            rows += text.len();
        }
        self.embedding_norm.values.reshape(rows, width);
        map_tasks(
            self.shared.cpu,
            self.embedding_norm.values.par_strips(),
            #[inline(always)]
            |strip, lines| {
                let tokens = texts.iter().flat_map(|text| text.iter().enumerate());
                for (line, (position, word)) in lines.iter_mut().zip(tokens) {
                    let word = Line::load(&word[strip * LANES..]);
                    *line = word + positions[position * width + strip];
                }
            },
        );
    }

    /// From the margins' gradient, sets the tensors'. Returns that of the tokens' word vectors.
    pub fn backward(&mut self, tensors: &mut [Parameter], slopes: &[f32], mask: Mask) -> &Strips {
        let (cpu, gradient) = (self.shared.cpu, &mut self.stream);
        let (rows, width) = (gradient.rows, gradient.width);
        let mut of_head = vec![Line::ZERO; width];
        for (strip, lines) in gradient.lines_mut().chunks_mut(rows).enumerate() {
            let weights = tensors[HEAD].values[strip];
            for ((text, mean), &slope) in self.shared.texts.iter().zip(&self.means).zip(slopes) {
                lines[text.clone()].fill(weights * splat(slope / text.len() as f32));
                of_head[strip].add(&(mean[strip] * splat(slope)));
            }
        }
        tensors[HEAD].write(cpu, Slot::Gradient, flat(&of_head));
        tensors[HEAD + 1].write(cpu, Slot::Gradient, &[slopes.iter().sum()]);

        for (layer, tensors) in tensors[FIRST_BLOCK..].chunks_mut(BLOCK_TENSORS).enumerate().rev() {
            self.blocks[layer].backward(&mut self.shared, tensors, mask.at(layer), gradient);
        }
        mask.drop_and_add(cpu, gradient, None);
        self.embedding_norm.backward(cpu, &mut tensors[EMBEDDING_NORM..], gradient);

        let mut of_positions = vec![Line::ZERO; self.shared.shape.positions * width];
        for strip in 0..width {
            for text in &self.shared.texts {
                for (position, line) in gradient.strip(strip)[text.clone()].iter().enumerate() {
                    of_positions[position * width + strip].add(line);
                }
            }
        }
        tensors[POSITIONS].write(cpu, Slot::Gradient, flat(&of_positions));
        gradient
    }

    /// Sets every `input_scale` from the last training batch.
    pub fn measure_inputs(&self, tensors: &mut [Parameter]) {
        let layers = tensors[FIRST_BLOCK..].chunks_mut(BLOCK_TENSORS);
        for (block, tensors) in self.blocks.iter().zip(layers) {
            for (place, x) in block.inputs() {
                tensors[place + 2].write(self.shared.cpu, Slot::Value, &input_scale(x));
            }
        }
    }
}
