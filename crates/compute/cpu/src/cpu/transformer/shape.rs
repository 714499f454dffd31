//! A transformer's sizes, and the order of its tensors.

use crate::cpu::line::LANES;
use crate::{Role, Tensor};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransformerShape {
    pub layers: usize,
    pub hidden: usize,
    pub heads: usize,
    pub intermediate: usize,
    /// The most tokens in a text.
    pub positions: usize,
    pub epsilon: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Embeddings,
    Layer(usize),
    Head,
}

/// One tensor, row-major, named as in `transformers`.
///
/// Two kinds are ours. `attention.self` stacks the query's, key's and value's tensors. Each
/// `input_scale` is a [`Role::Statistic`] that evens out a product's inputs for int8.
#[derive(Clone, Debug, PartialEq)]
pub struct TensorSpec {
    pub name: String,
    pub part: Part,
    pub role: Role,
    pub rows: usize,
    pub columns: usize,
}

// Places in the list of tensors.
pub(super) const POSITIONS: usize = 0;
pub(super) const EMBEDDING_NORM: usize = 1;
pub(super) const HEAD: usize = 3;
pub(super) const FIRST_BLOCK: usize = 5;

// Places among one block's tensors.
pub(super) const ATTEND: usize = 0;
pub(super) const MERGE: usize = 3;
pub(super) const FIRST_NORM: usize = 6;
pub(super) const EXPAND: usize = 8;
pub(super) const CONTRACT: usize = 11;
pub(super) const SECOND_NORM: usize = 14;
pub(super) const BLOCK_TENSORS: usize = 16;

impl TransformerShape {
    pub const MOST_POSITIONS: usize = 512;
    /// A head's size and the intermediate size are multiples of this.
    pub const GRAIN: usize = LANES;

    pub fn tensors(&self) -> Vec<TensorSpec> {
        let Self { hidden, intermediate, .. } = *self;
        let mut list = List { specs: Vec::new(), part: Part::Embeddings };
        list.add("embeddings.position_embeddings.weight", Role::Vector, self.positions, hidden);
        list.norm("embeddings", hidden);
        list.part = Part::Head;
        list.add("head.weight", Role::Vector, 1, hidden);
        list.add("head.bias", Role::Vector, 1, 1);
        for layer in 0..self.layers {
            let name = |rest: &str| format!("encoder.layer.{layer}.{rest}");
            list.part = Part::Layer(layer);
            list.projection(&name("attention.self"), 3 * hidden, hidden);
            list.projection(&name("attention.output.dense"), hidden, hidden);
            list.norm(&name("attention.output"), hidden);
            list.projection(&name("intermediate.dense"), intermediate, hidden);
            list.projection(&name("output.dense"), hidden, intermediate);
            list.norm(&name("output"), hidden);
        }
        list.specs
    }
}

struct List {
    specs: Vec<TensorSpec>,
    part: Part,
}

impl List {
    fn add(&mut self, name: &str, role: Role, rows: usize, columns: usize) {
        self.specs.push(TensorSpec { name: name.to_owned(), part: self.part, role, rows, columns });
    }

    fn projection(&mut self, name: &str, outputs: usize, inputs: usize) {
        self.add(&format!("{name}.weight"), Role::Weights, outputs, inputs);
        self.add(&format!("{name}.bias"), Role::Vector, 1, outputs);
        self.add(&format!("{name}.input_scale"), Role::Statistic, 1, inputs);
    }

    fn norm(&mut self, name: &str, columns: usize) {
        self.add(&format!("{name}.LayerNorm.weight"), Role::Vector, 1, columns);
        self.add(&format!("{name}.LayerNorm.bias"), Role::Vector, 1, columns);
    }
}

impl TensorSpec {
    pub(super) fn filled(&self, values: &[f32]) -> Tensor {
        let rows = if self.role == Role::Weights { self.rows } else { 1 };
        let columns = self.rows * self.columns / rows;
        Tensor { role: self.role, rows, columns, values: values.to_vec() }
    }
}
