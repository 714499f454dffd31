//! Scoring, with int8 projections where the processor and its limit allow.

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

use bronca_task::Margins;
use rayon::prelude::*;

use super::TransformerShape;
use super::mask::Mask;
use super::outputs::margins;
use super::pass::Pass;
use super::shape::BlockPlaces;
use crate::cpu::Cpu;
use crate::cpu::parameter::Parameter;
use crate::{Mode, Role};

/// Enough to hide the reading of the weights, and few enough to keep activations in the cache.
const TOKENS_A_TASK: usize = 192;

/// Laid out as [`Role::Weights`] is, and the role that [`Cpu::format`] rounds to int8.
const ROUNDED: Role = Role::StateGates(1);

/// Threads may share it.
pub struct TransformerScorer {
    cpu: Cpu,
    shape: TransformerShape,
    tensors: Vec<Parameter>,
    /// A task takes a workspace out, since a thread that waits inside one task may start another.
    idle: Mutex<Vec<Pass>>,
}

impl TransformerScorer {
    /// `values` follow [`TransformerShape::tensors`].
    pub fn new(cpu: Cpu, shape: TransformerShape, values: &[Vec<f32>]) -> Self {
        let Ok(scorer) = Self::read(cpu, shape, |at| Ok::<_, Infallible>(values[at].clone()));
        scorer
    }

    /// Asks for each tensor by its place, and packs it at once, so that few are ever held in f32.
    pub fn read<E: Send>(
        cpu: Cpu,
        shape: TransformerShape,
        values: impl Fn(usize) -> Result<Vec<f32>, E> + Sync,
    ) -> Result<Self, E> {
        let in_int8 = cpu.format(ROUNDED, Mode::Scoring).is_int8();
        let blocks = shape.places().blocks;
        let projections = Vec::from_iter(blocks.iter().flat_map(BlockPlaces::projections));
        let tensors = shape.tensors().into_par_iter().enumerate().map(|(place, spec)| {
            let mut tensor = spec.filled(values(place)?);
            let projection = projections.iter().find(|projection| projection.weights == place);
            if in_int8 && let Some(scales) = projection.and_then(|it| it.input_scale) {
                tensor.role = ROUNDED;
                let scales = values(scales)?;
                for row in tensor.values.chunks_mut(spec.columns) {
                    row.iter_mut().zip(&scales).for_each(|(weight, scale)| *weight /= scale);
                }
            }
            Ok(Parameter::new(cpu, &tensor, Mode::Scoring))
        });
        let tensors = tensors.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
        Ok(Self { cpu, shape, tensors, idle: Mutex::default() })
    }

    /// Each text is its tokens' word vectors: one at least, and no more than there are positions.
    pub fn margins(&self, texts: &[Vec<&[f32]>]) -> Margins {
        let (mut tasks, mut first, mut tokens) = (Vec::new(), 0, 0);
        for (last, text) in texts.iter().enumerate() {
            tokens += text.len();
            if tokens >= TOKENS_A_TASK || last + 1 == texts.len() {
                tasks.push(&texts[first..=last]);
                (first, tokens) = (last + 1, 0);
            }
        }
        let outputs = tasks.into_par_iter().flat_map_iter(|texts| self.task(texts));
        margins(self.shape.heads, &rayon::scope(|_| outputs.collect::<Vec<_>>()))
    }

    fn task(&self, texts: &[Vec<&[f32]>]) -> Vec<f32> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let pass = idle().pop();
        let mut pass = pass.unwrap_or_else(|| Pass::new(self.cpu, self.shape, Mode::Scoring));
        let outputs = pass.forward(&self.tensors, texts, Mask::default());
        idle().push(pass);
        outputs
    }
}
