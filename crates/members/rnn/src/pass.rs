//! A blueprint built on a back end.

use std::cmp::Reverse;

use bronca_compute::{
    Adam, Backend, Capacity, ComputeError, Heads, Layer, MatrixSpec, Mode, PackedBatch, StepScalars,
};
use bronca_task::Margins;

use crate::blueprint::{Blueprint, DropoutRates, Each, VECTORS};
use crate::example::{Example, pack};
use crate::{Architecture, Sequences};

/// The most texts, and past the first text the most tokens, that are scored in one batch.
const SCORED_TEXTS: usize = 192;
const SCORED_TOKENS: usize = 3072;

/// Room for word vectors that spares small calls a new allocation.
const LEAST_WORDS: usize = 1024;

struct Wired<B> {
    layer: Box<dyn Layer<B>>,
    input: usize,
    output: usize,
}

/// The layers and the matrices between them, for one mode. Parameters are the caller's.
pub struct Pass<B: Backend> {
    backend: B,
    capacity: Capacity,
    heads: Heads,
    batch: B::Batch,
    matrices: Vec<B::Matrix>,
    layers: Vec<Wired<B>>,
    recording: B::Recording,
    room_for_words: usize,
}

impl<B: Backend + Clone> Pass<B> {
    pub fn for_training(
        backend: &B,
        architecture: &Architecture,
        rates: DropoutRates,
        texts: usize,
    ) -> Result<Self, ComputeError> {
        let blueprint = Blueprint::new(architecture, rates).with_loss(architecture.heads);
        Self::new(backend, architecture, &blueprint, texts, Mode::Training)
    }

    pub fn for_scoring(backend: &B, architecture: &Architecture) -> Result<Self, ComputeError> {
        let blueprint = Blueprint::new(architecture, DropoutRates::default());
        Self::new(backend, architecture, &blueprint, SCORED_TEXTS, Mode::Scoring)
    }

    fn new(
        backend: &B,
        &Architecture { max_tokens, heads, .. }: &Architecture,
        blueprint: &Blueprint,
        texts: usize,
        mode: Mode,
    ) -> Result<Self, ComputeError> {
        let capacity = Capacity { texts, length: max_tokens, targets: heads.logits() };
        let mut matrices = Vec::new();
        for plan in &blueprint.matrices {
            let rows = match plan.each {
                Each::Word => LEAST_WORDS,
                Each::Token => capacity.tokens(),
                Each::Text => capacity.texts,
            };
            let gradient = plan.gradient && mode == Mode::Training;
            matrices.push(backend.matrix(MatrixSpec { rows, columns: plan.columns, gradient })?);
        }
        let mut layers = Vec::new();
        for plan in &blueprint.layers {
            let layer = backend.layer(&plan.spec, capacity, mode)?;
            layers.push(Wired { layer, input: plan.input, output: plan.output });
        }
        Ok(Self {
            backend: backend.clone(),
            capacity,
            heads,
            batch: backend.batch(capacity)?,
            matrices,
            layers,
            recording: B::Recording::default(),
            room_for_words: LEAST_WORDS,
        })
    }

    /// Puts the word vectors on the device.
    pub fn load(&mut self, sequences: &Sequences) -> Result<(), ComputeError> {
        let columns = sequences.dimensions;
        let words = sequences.vectors.len() / columns;
        if words > self.room_for_words {
            let rows = words.next_power_of_two();
            self.recording = B::Recording::default();
            self.matrices[VECTORS] =
                self.backend.matrix(MatrixSpec { rows, columns, gradient: false })?;
            self.room_for_words = rows;
        }
        self.backend.write(&sequences.vectors[..words * columns], &mut self.matrices[VECTORS])
    }

    /// One optimiser step. Returns each text's loss before it.
    pub fn train(
        &mut self,
        parameters: &mut B::Parameters,
        adam: &Adam,
        examples: &[Example],
        step: StepScalars,
    ) -> Result<Vec<f32>, ComputeError> {
        self.upload(&pack(examples, self.capacity.length, self.heads, step))?;
        let Self { backend, batch, matrices, layers, recording, .. } = self;
        backend.replay(recording, || {
            forward(layers, matrices, batch, parameters)?;
            for wired in layers.iter_mut().rev() {
                let [input, output] = wired.ends(matrices);
                wired.layer.backward(batch, parameters, input, output)?;
            }
            backend.optimise(adam, batch, parameters)
        })?;
        self.result(examples.len())
    }

    pub fn margins(
        &mut self,
        parameters: &B::Parameters,
        texts: &[&[u32]],
    ) -> Result<Margins, ComputeError> {
        let (max_tokens, heads) = (self.capacity.length, self.heads);
        let length = |text: usize| texts[text].len().min(max_tokens);
        // Texts of like length fill every position of a batch.
        let mut order: Vec<usize> = (0..texts.len()).collect();
        order.sort_by_key(|&text| Reverse(length(text)));

        let mut margins = Margins::zeros((texts.len(), heads.count()));
        let mut waiting = order.as_slice();
        while let Some(&longest) = waiting.first() {
            let count = (SCORED_TOKENS / length(longest).max(1)).clamp(1, SCORED_TEXTS);
            let (chosen, rest) = waiting.split_at(count.min(waiting.len()));
            let examples: Vec<_> =
                chosen.iter().map(|&text| Example::real(texts[text], &[])).collect();
            self.upload(&pack(&examples, max_tokens, heads, StepScalars::default()))?;
            let Self { backend, batch, matrices, layers, recording, .. } = self;
            backend.replay(recording, || forward(layers, matrices, batch, parameters))?;
            let logits = self.result(chosen.len())?;
            for (&text, logits) in chosen.iter().zip(logits.chunks(heads.logits())) {
                let row = margins.row_mut(text).into_iter();
                row.zip(heads.margins(logits)).for_each(|(cell, margin)| *cell = margin);
            }
            waiting = rest;
        }
        Ok(margins)
    }

    fn upload(&mut self, packed: &PackedBatch) -> Result<(), ComputeError> {
        assert!(packed.texts() <= self.capacity.texts, "more texts than the batch size");
        self.backend.upload(packed, &mut self.batch)
    }

    fn result(&self, texts: usize) -> Result<Vec<f32>, ComputeError> {
        self.backend.read(self.matrices.last().expect("a network has matrices"), texts)
    }
}

impl<B: Backend> Wired<B> {
    fn ends<'a>(&self, matrices: &'a mut [B::Matrix]) -> [&'a mut B::Matrix; 2] {
        matrices.get_disjoint_mut([self.input, self.output]).expect("a layer joins two matrices")
    }
}

fn forward<B: Backend>(
    layers: &mut [Wired<B>],
    matrices: &mut [B::Matrix],
    batch: &B::Batch,
    parameters: &B::Parameters,
) -> Result<(), ComputeError> {
    for wired in layers {
        let [input, output] = wired.ends(matrices);
        wired.layer.forward(batch, parameters, input, output)?;
    }
    Ok(())
}
