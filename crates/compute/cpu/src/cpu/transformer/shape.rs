//! A transformer's sizes, and the names and places of its tensors.

use crate::cpu::line::LANES;
use crate::cpu::projection::Projection;
use crate::{Heads, Role, Tensor};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransformerShape {
    pub layers: usize,
    pub hidden: usize,
    pub attention_heads: usize,
    pub intermediate: usize,
    /// The most tokens in a text.
    pub positions: usize,
    pub epsilon: f32,
    pub heads: Heads,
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

/// Where each tensor is in the list of all.
pub struct Places {
    pub positions: usize,
    pub embedding_norm: Affine,
    pub head: Affine,
    pub blocks: Vec<BlockPlaces>,
}

#[derive(Clone, Copy)]
pub struct Affine {
    pub weights: usize,
    pub bias: usize,
}

pub struct BlockPlaces {
    pub attend: Projection,
    pub merge: Projection,
    pub first_norm: Affine,
    pub expand: Projection,
    pub contract: Projection,
    pub second_norm: Affine,
}

impl BlockPlaces {
    pub fn projections(&self) -> [Projection; 4] {
        [self.attend, self.merge, self.expand, self.contract]
    }
}

impl TransformerShape {
    pub const MOST_POSITIONS: usize = 512;
    /// An attention head's size and the intermediate size are multiples of this.
    pub const GRAIN: usize = LANES;

    pub fn tensors(&self) -> Vec<TensorSpec> {
        let mut list = SpecList::default();
        self.lay_out(&mut list);
        list.0
    }

    pub(super) fn places(&self) -> Places {
        self.lay_out(&mut SpecList::default())
    }

    /// Models store their tensors in the order in which they are added here.
    fn lay_out(&self, list: &mut SpecList) -> Places {
        let (Self { hidden, positions, .. }, outputs) = (*self, self.heads.count());
        let table = "embeddings.position_embeddings.weight";
        Places {
            positions: list.add(Part::Embeddings, table, Role::Vector, [positions, hidden]),
            embedding_norm: list.norm(Part::Embeddings, "embeddings", hidden),
            head: Affine {
                weights: list.add(Part::Head, "head.weight", Role::Vector, [outputs, hidden]),
                bias: list.add(Part::Head, "head.bias", Role::Vector, [1, outputs]),
            },
            blocks: (0..self.layers).map(|layer| self.lay_out_block(list, layer)).collect(),
        }
    }

    fn lay_out_block(&self, list: &mut SpecList, layer: usize) -> BlockPlaces {
        let (Self { hidden, intermediate, .. }, part) = (*self, Part::Layer(layer));
        let name = |rest: &str| format!("encoder.layer.{layer}.{rest}");
        BlockPlaces {
            attend: list.projection(part, &name("attention.self"), [3 * hidden, hidden]),
            merge: list.projection(part, &name("attention.output.dense"), [hidden, hidden]),
            first_norm: list.norm(part, &name("attention.output"), hidden),
            expand: list.projection(part, &name("intermediate.dense"), [intermediate, hidden]),
            contract: list.projection(part, &name("output.dense"), [hidden, intermediate]),
            second_norm: list.norm(part, &name("output"), hidden),
        }
    }
}

#[derive(Default)]
struct SpecList(Vec<TensorSpec>);

impl SpecList {
    fn add(&mut self, part: Part, name: &str, role: Role, [rows, columns]: [usize; 2]) -> usize {
        self.0.push(TensorSpec { name: name.to_owned(), part, role, rows, columns });
        self.0.len() - 1
    }

    fn projection(&mut self, part: Part, name: &str, [outputs, inputs]: [usize; 2]) -> Projection {
        let mut add = |end, role, size| self.add(part, &format!("{name}.{end}"), role, size);
        Projection {
            weights: add("weight", Role::Weights, [outputs, inputs]),
            bias: add("bias", Role::Vector, [1, outputs]),
            input_scale: Some(add("input_scale", Role::Statistic, [1, inputs])),
        }
    }

    fn norm(&mut self, part: Part, name: &str, columns: usize) -> Affine {
        let mut add =
            |end| self.add(part, &format!("{name}.LayerNorm.{end}"), Role::Vector, [1, columns]);
        Affine { weights: add("weight"), bias: add("bias") }
    }
}

impl TensorSpec {
    pub(super) fn filled(&self, values: Vec<f32>) -> Tensor {
        let rows = if self.role == Role::Weights { self.rows } else { 1 };
        let columns = self.rows * self.columns / rows;
        Tensor { role: self.role, rows, columns, values }
    }
}
