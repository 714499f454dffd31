//! Steps of AdamW on the mean logistic loss.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::mask::Mask;
use super::pass::Pass;
use super::words::Words;
use super::{Part, TensorSpec, TransformerShape};
use crate::cpu::Cpu;
use crate::cpu::adam::Update;
use crate::cpu::line::{flat, flat_mut};
use crate::cpu::parameter::Parameter;
use crate::{Adam, Mode, Role, Slot, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    pub adam: Adam,
    /// Of the top layer and the word vectors.
    pub learning_rate: f32,
    /// Each layer's rate over that of the layer above it.
    pub layer_decay: f32,
    pub head_learning_rate: f32,
    /// Shrinks only the projections' weights.
    pub weight_decay: f32,
    /// On hidden states and attention weights.
    pub dropout: f32,
}

pub struct TransformerTrainer<'a> {
    cpu: Cpu,
    shape: TransformerShape,
    tuning: Tuning,
    specs: Vec<TensorSpec>,
    tensors: Vec<Parameter>,
    words: Words<'a>,
    pass: Pass,
    steps: i32,
}

impl<'a> TransformerTrainer<'a> {
    /// `values` follow [`TransformerShape::tensors`], and `words` is `[vocabulary, hidden]`.
    /// The vectors of `changed_words` take the place of their rows.
    pub fn new(
        cpu: Cpu,
        shape: TransformerShape,
        tuning: Tuning,
        values: &[Vec<f32>],
        words: &'a [f32],
        changed_words: &BTreeMap<u32, Vec<f32>>,
    ) -> Self {
        let specs = shape.tensors();
        let tensors = specs.par_iter().zip_eq(values);
        let tensors = tensors
            .map(|(spec, values)| Parameter::new(cpu, &spec.filled(values), Mode::Training))
            .collect();
        let (words, pass) =
            (Words::new(words, changed_words, shape.hidden), Pass::new(cpu, shape, Mode::Training));
        Self { cpu, shape, tuning, specs, tensors, words, pass, steps: 0 }
    }

    /// Sets the gradients, and returns the loss. `noise` seeds the dropout.
    pub fn differentiate(&mut self, texts: &[&[u32]], labels: &[bool], noise: u32) -> f64 {
        let mask = Mask::new(self.tuning.dropout, noise);
        let vectors = |text: &&[u32]| text.iter().map(|&word| self.words.vector(word)).collect();
        let vectors: Vec<_> = texts.iter().map(vectors).collect();
        // Enter the pool once, rather than wake it and wait for it in every operation.
        let margins = rayon::scope(|_| self.pass.forward(&self.tensors, &vectors, mask));

        let slope = |(margin, &label): (&f32, &bool)| {
            ((1.0 + (-margin).exp()).recip() - f32::from(label)) / texts.len() as f32
        };
        let slopes: Vec<_> = margins.iter().zip(labels).map(slope).collect();
        rayon::scope(|_| {
            let gradient = self.pass.backward(&mut self.tensors, &slopes, mask);
            self.words.gather(texts.iter().copied().flatten().copied(), gradient);
        });
        logistic_loss(&margins, labels)
    }

    /// Follows `differentiate`, at this share of the learning rates.
    pub fn optimise(&mut self, share: f32) {
        let Self { cpu, shape, tuning, .. } = *self;
        let adam = tuning.adam;
        self.steps += 1;
        let squares = self.tensors.iter().flat_map(|tensor| &tensor.squares).copied();
        let norm = squares.chain(self.words.squares()).map(f64::from).sum::<f64>().sqrt() as f32;
        let clip = (adam.clip_norm / (norm + 1e-6)).min(1.0);
        let unbiased = |beta: f32| (1.0 - f64::from(beta).powi(self.steps)) as f32;
        let (first, variance_correction) =
            (unbiased(adam.beta1), unbiased(adam.beta2).sqrt().recip());
        let update = |rate: f32| {
            let step = Step { step_size: rate / first, variance_correction, ..Step::default() };
            Update { adam, step, clip }
        };

        self.words.update(cpu, update(share * tuning.learning_rate));
        let tensors = self.tensors.par_iter_mut().zip(&self.specs).with_max_len(1);
        tensors.for_each(|(tensor, spec)| {
            let rate = share * tuning.rate(spec.part, shape.layers);
            if spec.role == Role::Weights && tuning.weight_decay > 0.0 {
                let kept = 1.0 - rate * tuning.weight_decay;
                flat_mut(&mut tensor.values).iter_mut().for_each(|value| *value *= kept);
            }
            update(rate).tensor(cpu, tensor);
        });
    }

    /// The last gradients: of the trained tensors by name, and of the batch's words.
    pub fn gradients(&self) -> (BTreeMap<String, Vec<f32>>, BTreeMap<u32, Vec<f32>>) {
        let tensors = self.specs.iter().zip(&self.tensors);
        let trained = tensors.filter(|(spec, _)| spec.role != Role::Statistic);
        let named = trained.map(|(spec, tensor)| (spec.name.clone(), tensor.read(Slot::Gradient)));
        let words = self.words.gradients.iter().map(|(&word, lines)| (word, flat(lines).to_vec()));
        (named.collect(), words.collect())
    }

    /// After one step or more: the tensors, and the words whose vectors changed.
    pub fn finish(mut self) -> (Vec<Vec<f32>>, BTreeMap<u32, Vec<f32>>) {
        self.pass.measure_inputs(&mut self.tensors);
        let tensors = self.tensors.into_par_iter().map(|tensor| tensor.read(Slot::Value));
        (tensors.collect(), self.words.changed())
    }
}

impl Tuning {
    fn rate(&self, part: Part, layers: usize) -> f32 {
        let layers_above = match part {
            Part::Head => return self.head_learning_rate,
            Part::Layer(layer) => layers - 1 - layer,
            Part::Embeddings => layers,
        };
        self.learning_rate * self.layer_decay.powi(layers_above as i32)
    }
}

/// The mean over the rows.
pub fn logistic_loss(margins: &[f32], labels: &[bool]) -> f64 {
    let loss = |(&margin, &label): (&f32, &bool)| {
        let against = f64::from(if label { -margin } else { margin });
        against.max(0.0) + (-against.abs()).exp().ln_1p()
    };
    margins.iter().zip(labels).map(loss).sum::<f64>() / margins.len() as f64
}
