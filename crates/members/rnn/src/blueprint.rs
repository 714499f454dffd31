//! The networks' one definition: their tensors, the matrices between layers, and the layers.
//!
//! ```text
//! vectors - embedding -+- BiLSTM ------------ mean, max -+- dense - batch norm - dropout - dense
//!                      +- BiGRU or Conv1D --- mean, max -+
//! ```

use bronca_compute::{
    BatchNorm, Cell, Convolution, Dense, Direction, Dropout, Embedding, Heads, LayerSpec, Pooling,
    Recurrence, Role,
};

use crate::initial::Initial;
use crate::{Architecture, SecondBranch};

/// Keras's default.
const BATCH_NORM_EPSILON: f32 = 1e-3;

/// The matrix of word vectors, which the first layer reads.
pub const VECTORS: usize = 0;

pub struct TensorPlan {
    pub name: String,
    pub role: Role,
    pub rows: usize,
    pub columns: usize,
    pub initial: Initial,
}

/// What a matrix has a row for.
#[derive(Clone, Copy)]
pub enum Each {
    Word,
    Token,
    Text,
}

pub struct MatrixPlan {
    pub each: Each,
    pub columns: usize,
    /// Whether training needs its gradient.
    pub gradient: bool,
}

pub struct LayerPlan {
    pub spec: LayerSpec,
    pub input: usize,
    pub output: usize,
}

/// The shares that training drops.
#[derive(Clone, Copy, Default)]
pub struct DropoutRates {
    pub spatial: f32,
    pub hidden: f32,
}

/// The last matrix is the result: the logits, or after [`Blueprint::with_loss`] the losses.
#[derive(Default)]
pub struct Blueprint {
    pub tensors: Vec<TensorPlan>,
    pub matrices: Vec<MatrixPlan>,
    pub layers: Vec<LayerPlan>,
}

impl Blueprint {
    pub fn new(architecture: &Architecture, rates: DropoutRates) -> Self {
        let Architecture { dimensions, units, dense_units, heads, .. } = *architecture;
        let mut plan = Self::default();
        plan.matrix(Each::Word, dimensions, false);
        let dropout = Dropout { rate: rates.spatial, stream: 0 };
        let embedded = plan.matrix(Each::Token, dimensions, false);
        plan.connect(VECTORS, LayerSpec::Embedding(Embedding { dimensions, dropout }), embedded);

        let first = plan.recurrence("lstm", Cell::Lstm, embedded, units);
        let second = match architecture.second_branch {
            SecondBranch::Gru => plan.recurrence("gru", Cell::Gru, embedded, units),
            SecondBranch::Cnn => plan.convolution(embedded, architecture),
        };
        let pooled = plan.pool_side_by_side([first, second]);

        let hidden = plan.dense("hidden", pooled, dense_units, true);
        let normalised = plan.batch_norm(hidden);
        let dropout = Dropout { rate: rates.hidden, stream: 1 };
        let spec = LayerSpec::Dropout { columns: dense_units, dropout };
        let dropped = plan.layer(normalised, spec, Each::Text, dense_units);
        plan.dense("output", dropped, heads.logits(), false);
        plan
    }

    pub fn with_loss(mut self, heads: Heads) -> Self {
        let logits = self.matrices.len() - 1;
        let losses = self.matrix(Each::Text, 1, false);
        self.connect(logits, LayerSpec::SoftmaxLoss(heads), losses);
        self
    }

    fn recurrence(&mut self, name: &str, cell: Cell, input: usize, units: usize) -> usize {
        let (inputs, gates) = (self.matrices[input].columns, cell.gates());
        let rows = gates * units;
        let glorot = Initial::Glorot { fans: inputs + rows };
        let zeros = Initial::Constant(0.0);
        let state_bias = if cell == Cell::Lstm { Initial::OpenForgetGate } else { zeros };
        let directions = ["forward", "backward"].map(|direction| {
            let mut tensor = |part, role, size, initial| {
                self.tensor(&format!("{name}.{direction}.{part}"), role, size, initial)
            };
            let (of_input, of_state) = (Role::InputGates(gates), Role::StateGates(gates));
            Direction {
                input_weights: tensor("input_weights", of_input, (rows, inputs), glorot),
                state_weights: tensor(
                    "state_weights",
                    of_state,
                    (rows, units),
                    Initial::Orthogonal,
                ),
                input_bias: tensor("input_bias", Role::Vector, (1, rows), zeros),
                state_bias: tensor("state_bias", Role::Vector, (1, rows), state_bias),
            }
        });
        let spec = LayerSpec::Recurrence(Recurrence { cell, inputs, units, directions });
        self.layer(input, spec, Each::Token, 2 * units)
    }

    fn convolution(&mut self, input: usize, architecture: &Architecture) -> usize {
        let Architecture { filters, kernel_size: width, .. } = *architecture;
        let inputs = self.matrices[input].columns;
        let fans = width * (inputs + filters);
        let (weights, bias) = self.weights_and_bias("convolution", (filters, width * inputs), fans);
        let spec = LayerSpec::Convolution(Convolution { inputs, filters, width, weights, bias });
        self.layer(input, spec, Each::Token, filters)
    }

    fn pool_side_by_side(&mut self, branches: [usize; 2]) -> usize {
        let widths = branches.map(|branch| self.matrices[branch].columns);
        let pooled = self.matrix(Each::Text, 2 * widths.iter().sum::<usize>(), true);
        let mut offset = 0;
        for (branch, columns) in branches.into_iter().zip(widths) {
            self.connect(branch, LayerSpec::Pooling(Pooling { columns, offset }), pooled);
            offset += 2 * columns;
        }
        pooled
    }

    fn dense(&mut self, name: &str, input: usize, outputs: usize, relu: bool) -> usize {
        let inputs = self.matrices[input].columns;
        let (weights, bias) = self.weights_and_bias(name, (outputs, inputs), inputs + outputs);
        let spec = LayerSpec::Dense(Dense { inputs, outputs, relu, weights, bias });
        self.layer(input, spec, Each::Text, outputs)
    }

    fn batch_norm(&mut self, input: usize) -> usize {
        let columns = self.matrices[input].columns;
        let mut vector = |part, role, value| {
            self.tensor(&format!("norm.{part}"), role, (1, columns), Initial::Constant(value))
        };
        let spec = BatchNorm {
            columns,
            epsilon: BATCH_NORM_EPSILON,
            scale: vector("scale", Role::Vector, 1.0),
            shift: vector("shift", Role::Vector, 0.0),
            running_mean: vector("running_mean", Role::Statistic, 0.0),
            running_variance: vector("running_variance", Role::Statistic, 1.0),
        };
        self.layer(input, LayerSpec::BatchNorm(spec), Each::Text, columns)
    }

    fn weights_and_bias(
        &mut self,
        name: &str,
        size: (usize, usize),
        fans: usize,
    ) -> (usize, usize) {
        let (glorot, zeros) = (Initial::Glorot { fans }, Initial::Constant(0.0));
        let weights = self.tensor(&format!("{name}.weights"), Role::Weights, size, glorot);
        (weights, self.tensor(&format!("{name}.bias"), Role::Vector, (1, size.0), zeros))
    }

    fn tensor(&mut self, name: &str, role: Role, size: (usize, usize), initial: Initial) -> usize {
        let (rows, columns) = size;
        self.tensors.push(TensorPlan { name: name.to_owned(), role, rows, columns, initial });
        self.tensors.len() - 1
    }

    /// Adds a layer that writes a new matrix, and returns that.
    fn layer(&mut self, input: usize, spec: LayerSpec, each: Each, columns: usize) -> usize {
        let output = self.matrix(each, columns, true);
        self.connect(input, spec, output);
        output
    }

    fn matrix(&mut self, each: Each, columns: usize, gradient: bool) -> usize {
        self.matrices.push(MatrixPlan { each, columns, gradient });
        self.matrices.len() - 1
    }

    fn connect(&mut self, input: usize, spec: LayerSpec, output: usize) {
        self.layers.push(LayerPlan { spec, input, output });
    }
}
