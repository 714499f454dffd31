//! One layer of the encoder:
//!
//! ```text
//! middle = norm(x + dropout(merge(attention(attend(x)))))
//! y = norm(middle + dropout(contract(gelu(expand(middle)))))
//! ```

use std::ops::Range;

use super::attention::Attention;
use super::mask::Mask;
use super::norm::Norm;
use super::projection::{Projector, Target};
use super::shape::{ATTEND, CONTRACT, EXPAND, FIRST_NORM, MERGE, SECOND_NORM};
use super::strips::Strips;
use super::{TransformerShape, gelu};
use crate::Mode;
use crate::cpu::Cpu;
use crate::cpu::parameter::Parameter;

/// What all layers of a pass share.
pub struct Shared {
    pub cpu: Cpu,
    pub shape: TransformerShape,
    pub mode: Mode,
    /// Each text's rows.
    pub texts: Vec<Range<usize>>,
    projector: Projector,
    /// Gradients in passing.
    dropped: Strips,
    narrow: Strips,
    wide: Strips,
}

impl Shared {
    pub fn new(cpu: Cpu, shape: TransformerShape, mode: Mode) -> Self {
        let (texts, dropped, narrow, wide) = Default::default();
        Self { cpu, shape, mode, texts, projector: Projector::new(cpu), dropped, narrow, wide }
    }
}

/// A layer's activations.
#[derive(Default)]
pub struct Block {
    x: Strips,
    qkv: Strips,
    context: Strips,
    first_norm: Norm,
    middle: Strips,
    expanded: Strips,
    derivatives: Strips,
    second_norm: Norm,
}

impl Block {
    /// `stream` comes as `x` and leaves as `y`.
    pub fn forward(
        &mut self,
        shared: &mut Shared,
        tensors: &[Parameter],
        mask: Mask,
        stream: &mut Strips,
    ) {
        let Shared { cpu, shape, mode, ref texts, ref mut projector, .. } = *shared;
        let attention = Attention { cpu, heads: shape.heads, texts, mask: mask.at(ATTEND) };
        std::mem::swap(&mut self.x, stream);
        projector.forward(&tensors[ATTEND..], &self.x, &mut self.qkv);
        attention.forward(&self.qkv, &mut self.context);
        projector.forward(&tensors[MERGE..], &self.context, &mut self.first_norm.values);
        mask.at(MERGE).drop_and_add(cpu, &mut self.first_norm.values, Some(&self.x));
        self.first_norm.forward(cpu, &tensors[FIRST_NORM..], shape.epsilon, &mut self.middle);

        projector.forward(&tensors[EXPAND..], &self.middle, &mut self.expanded);
        let derivatives = (mode == Mode::Training).then_some(&mut self.derivatives);
        gelu::forward(cpu, &mut self.expanded, derivatives);
        projector.forward(&tensors[CONTRACT..], &self.expanded, &mut self.second_norm.values);
        mask.at(CONTRACT).drop_and_add(cpu, &mut self.second_norm.values, Some(&self.middle));
        self.second_norm.forward(cpu, &tensors[SECOND_NORM..], shape.epsilon, stream);
    }

    /// `gradient` comes as that of `y` and leaves as that of `x`.
    pub fn backward(
        &self,
        shared: &mut Shared,
        tensors: &mut [Parameter],
        mask: Mask,
        gradient: &mut Strips,
    ) {
        let (cpu, heads) = (shared.cpu, shared.shape.heads);
        let Shared { texts, projector, dropped, narrow, wide, .. } = shared;
        self.second_norm.backward(cpu, &mut tensors[SECOND_NORM..], gradient);
        mask.at(CONTRACT).drop_into(cpu, gradient, dropped);
        projector.backward(&mut tensors[CONTRACT..], &self.expanded, dropped, Target::Set(wide));
        gelu::backward(cpu, wide, &self.derivatives);
        projector.backward(&mut tensors[EXPAND..], &self.middle, wide, Target::Add(gradient));

        self.first_norm.backward(cpu, &mut tensors[FIRST_NORM..], gradient);
        mask.at(MERGE).drop_into(cpu, gradient, dropped);
        projector.backward(&mut tensors[MERGE..], &self.context, dropped, Target::Set(narrow));
        Attention { cpu, heads, texts, mask: mask.at(ATTEND) }.backward(&self.qkv, narrow, wide);
        projector.backward(&mut tensors[ATTEND..], &self.x, wide, Target::Add(gradient));
    }

    /// Each projection's place, and its last input.
    pub fn inputs(&self) -> [(usize, &Strips); 4] {
        [
            (ATTEND, &self.x),
            (MERGE, &self.context),
            (EXPAND, &self.middle),
            (CONTRACT, &self.expanded),
        ]
    }
}
