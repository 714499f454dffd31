//! A list of layers, each reading the one before, that runs on any back end.

use bronca_compute::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WORDS: u32 = 50;
pub const ONE_LABEL: Heads = Heads::Labels(1);

/// Starts with an embedding. Its numbers have so few bits that the first product after that is
/// exact even in bf16, and so a ReLU or a maximum there picks the same on every back end.
pub struct Chain {
    random: ChaCha8Rng,
    vectors: Vec<f32>,
    pub tensors: Vec<Tensor>,
    /// Each with its output's columns.
    layers: Vec<(LayerSpec, usize)>,
}

/// Named arrays: each layer's output and each tensor's gradient, for each batch.
pub type Findings = Vec<(String, Vec<f32>)>;

impl Chain {
    pub fn new(dimensions: usize) -> Self {
        let embedding = Embedding { dimensions, dropout: Dropout { rate: 0.5, stream: 1 } };
        let mut chain = Self {
            random: ChaCha8Rng::seed_from_u64(7),
            vectors: Vec::new(),
            tensors: Vec::new(),
            layers: vec![(LayerSpec::Embedding(embedding), dimensions)],
        };
        chain.vectors = chain.numbers(WORDS as usize * dimensions, 1.0);
        chain
    }

    /// Multiples of `largest / 8`.
    pub fn numbers(&mut self, count: usize, largest: f32) -> Vec<f32> {
        (0..count).map(|_| self.random.random_range(-8..=8) as f32 * largest / 8.0).collect()
    }

    pub fn tensor(&mut self, role: Role, rows: usize, columns: usize) -> usize {
        let spread = if rows == 1 { 1 } else { columns.isqrt().next_power_of_two() };
        let values = self.numbers(rows * columns, 1.0 / spread as f32);
        self.tensors.push(Tensor { role, rows, columns, values });
        self.tensors.len() - 1
    }

    fn columns(&self) -> usize {
        self.layers.last().unwrap().1
    }

    fn then(mut self, layer: LayerSpec, columns: usize) -> Self {
        self.layers.push((layer, columns));
        self
    }

    pub fn recurrence(mut self, cell: Cell, units: usize) -> Self {
        let (inputs, gates) = (self.columns(), cell.gates());
        let directions = [(); 2].map(|()| Direction {
            input_weights: self.tensor(Role::InputGates(gates), gates * units, inputs),
            state_weights: self.tensor(Role::StateGates(gates), gates * units, units),
            input_bias: self.tensor(Role::Vector, 1, gates * units),
            state_bias: self.tensor(Role::Vector, 1, gates * units),
        });
        self.then(LayerSpec::Recurrence(Recurrence { cell, inputs, units, directions }), 2 * units)
    }

    pub fn convolution(mut self, filters: usize, width: usize) -> Self {
        let inputs = self.columns();
        let weights = self.tensor(Role::Weights, filters, width * inputs);
        let bias = self.tensor(Role::Vector, 1, filters);
        let convolution = Convolution { inputs, filters, width, weights, bias };
        self.then(LayerSpec::Convolution(convolution), filters)
    }

    pub fn pooling(self) -> Self {
        let columns = self.columns();
        self.then(LayerSpec::Pooling(Pooling { columns, offset: 0 }), 2 * columns)
    }

    pub fn dense(mut self, outputs: usize) -> Self {
        let inputs = self.columns();
        let weights = self.tensor(Role::Weights, outputs, inputs);
        let bias = self.tensor(Role::Vector, 1, outputs);
        self.then(LayerSpec::Dense(Dense { inputs, outputs, relu: false, weights, bias }), outputs)
    }

    pub fn batch_norm_and_dropout(mut self) -> Self {
        let columns = self.columns();
        let [scale, shift] = [(); 2].map(|()| self.tensor(Role::Vector, 1, columns));
        let [running_mean, running_variance] =
            [(); 2].map(|()| self.tensor(Role::Statistic, 1, columns));
        self.tensors[running_variance].values.iter_mut().for_each(|value| *value += 1.5);
        let norm =
            BatchNorm { columns, epsilon: 0.1, scale, shift, running_mean, running_variance };
        let dropout = LayerSpec::Dropout { columns, dropout: Dropout { rate: 0.25, stream: 2 } };
        self.then(LayerSpec::BatchNorm(norm), columns).then(dropout, columns)
    }

    pub fn classify(self, heads: Heads) -> Self {
        self.dense(heads.logits()).then(LayerSpec::SoftmaxLoss(heads), 1)
    }

    pub fn heads(&self) -> Heads {
        let Some((LayerSpec::SoftmaxLoss(heads), _)) = self.layers.last() else { return ONE_LABEL };
        *heads
    }

    /// Pools, and classifies by the means alone: rounding could move a maximum to another token.
    pub fn classify_means(self) -> Self {
        let columns = self.columns();
        let mut chain = self.pooling().classify(ONE_LABEL);
        let weights = chain.tensors.len() - 2;
        for row in chain.tensors[weights].values.chunks_mut(2 * columns) {
            row[columns..].fill(0.0);
        }
        chain
    }

    /// Runs the batches in turn, through the same buffers and the same recording.
    pub fn run<B: Backend>(
        &self,
        backend: &B,
        mode: Mode,
        capacity: Capacity,
        batches: &[PackedBatch],
    ) -> Findings {
        let training = mode == Mode::Training;
        let pooling =
            self.layers.iter().position(|(spec, _)| matches!(spec, LayerSpec::Pooling(_)));
        let rows = |layer, tokens, texts| if layer < pooling.unwrap() { tokens } else { texts };

        let matrix =
            |rows, columns, gradient| backend.matrix(MatrixSpec { rows, columns, gradient });
        let mut matrices = vec![matrix(WORDS as usize, self.layers[0].1, false).unwrap()];
        backend.write(&self.vectors, &mut matrices[0]).unwrap();
        let mut layers = Vec::new();
        for (index, (spec, columns)) in self.layers.iter().enumerate() {
            let rows = rows(index, capacity.tokens(), capacity.texts);
            matrices.push(matrix(rows, *columns, training).unwrap());
            layers.push(backend.layer(spec, capacity, mode).unwrap());
        }
        let mut parameters = backend.parameters(&self.tensors, mode).unwrap();
        let mut batch = backend.batch(capacity).unwrap();
        let mut recording = B::Recording::default();

        let mut findings = Findings::new();
        for (number, packed) in batches.iter().enumerate() {
            backend.upload(packed, &mut batch).unwrap();
            let step = || pass(&mut layers, &batch, &mut parameters, &mut matrices, training);
            backend.replay(&mut recording, step).unwrap();

            for (layer, output) in matrices[1..].iter().enumerate() {
                let values =
                    backend.read(output, rows(layer, packed.tokens().len(), packed.texts()));
                findings.push((format!("batch {number}, layer {layer}"), values.unwrap()));
            }
            for (index, tensor) in self.tensors.iter().enumerate().filter(|_| training) {
                let slot =
                    if tensor.role == Role::Statistic { Slot::Value } else { Slot::Gradient };
                let values = backend.read_tensor(&parameters, index, slot).unwrap();
                findings.push((format!("batch {number}, {slot:?} of tensor {index}"), values));
            }
        }
        findings
    }
}

fn pass<B: Backend>(
    layers: &mut [Box<dyn Layer<B>>],
    batch: &B::Batch,
    parameters: &mut B::Parameters,
    matrices: &mut [B::Matrix],
    training: bool,
) -> Result<(), ComputeError> {
    for (index, layer) in layers.iter_mut().enumerate() {
        let [input, output] = matrices.get_disjoint_mut([index, index + 1]).unwrap();
        layer.forward(batch, parameters, input, output)?;
    }
    for (index, layer) in layers.iter_mut().enumerate().rev().filter(|_| training) {
        let [input, output] = matrices.get_disjoint_mut([index, index + 1]).unwrap();
        layer.backward(batch, parameters, input, output)?;
    }
    Ok(())
}

/// Labels are lopsided, so that the last bias has a gradient well above its terms' rounding.
/// Among several heads some are soft, and some missing.
fn labels_of(number: u32, heads: Heads) -> Vec<Option<f32>> {
    let share = |head: u32| f32::from((number + head).is_multiple_of(7));
    let label = |head: u32| match heads {
        ONE_LABEL => Some(share(0)),
        Heads::Labels(_) => ((number + head) % 4 != 3).then(|| 0.75 * share(head)),
        Heads::Classes(count) if head == 0 => {
            (number % 4 != 3).then(|| 1.0 - (count - 1) as f32 * share(0) / 8.0)
        }
        Heads::Classes(_) => (number % 4 != 3).then(|| share(0) / 8.0),
    };
    (0..heads.count() as u32).map(label).collect()
}

/// A text's tokens and labels follow from its number, wherever it stands.
pub fn batch_of(heads: Heads, numbers_and_lengths: &[(u32, u32)]) -> PackedBatch {
    let (numbers, lengths): (Vec<u32>, Vec<u32>) = numbers_and_lengths.iter().copied().unzip();
    let targets = numbers.iter().flat_map(|&it| heads.targets(&labels_of(it, heads))).collect();
    let noise = lengths.iter().sum();
    let step =
        StepScalars { noise, step_size: 0.01, variance_correction: 3.0, statistics_rate: 0.3 };
    PackedBatch::new(lengths, targets, step, |text, position| {
        let (number, position) = (numbers[text], position as u32);
        Token {
            first: (7 * number + 11 * position) % WORDS,
            second: (number + 3 * position) % WORDS,
            weight: (number % 3) as f32 / 4.0,
        }
    })
}

/// Lengths fall from `longest` towards zero, slowly at first, so most texts take many steps.
pub fn ragged_for(heads: Heads, texts: u32, longest: u32) -> PackedBatch {
    let length = |text| longest - text * text * (longest + 1) / (texts * texts);
    batch_of(heads, &(0..texts).map(|text| (text, length(text))).collect::<Vec<_>>())
}

pub fn ragged(texts: u32, longest: u32) -> PackedBatch {
    ragged_for(ONE_LABEL, texts, longest)
}

/// No element may be further off than `tolerance` times its array's largest. NaN never passes.
pub fn assert_close(found: &Findings, expected: &Findings, tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for ((name, found), (_, expected)) in found.iter().zip(expected) {
        assert_eq!(found.len(), expected.len(), "{name}");
        let limit = tolerance * expected.iter().fold(0.0, |largest, x| x.abs().max(largest));
        for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
            assert!((found - expected).abs() <= limit, "{name}[{index}]: {found}, not {expected}");
        }
    }
}

pub fn f32_cpu() -> Cpu {
    Cpu::new(Limit::F32)
}
