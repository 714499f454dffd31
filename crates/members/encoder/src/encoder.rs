use std::collections::BTreeMap;
use std::sync::Arc;

use bronca_compute::{Cpu, TransformerShape, TransformerTrainer};
use bronca_task::Task;
use serde::{Deserialize, Serialize};

use crate::Settings;
use crate::architecture::Architecture;
use crate::tokenizer::{SubwordTokenizer, TokenLimits};

/// A fine-tuned encoder. Clones share their numbers.
#[derive(Clone)]
pub struct Encoder {
    pub(crate) header: EncoderHeader,
    pub(crate) task: Task,
    pub(crate) tokenizer: Arc<SubwordTokenizer>,
    pub(crate) pretrained_words: Arc<Vec<f32>>,
    pub(crate) tuned: Arc<Tuned>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct EncoderHeader {
    pub architecture: Architecture,
    pub max_tokens: usize,
}

/// What training changes.
#[derive(Clone)]
pub struct Tuned {
    pub tensors: Vec<Vec<f32>>,
    pub words: MovedWords,
}

/// The vectors of the words that the training texts hold.
pub type MovedWords = BTreeMap<u32, Vec<f32>>;

impl Encoder {
    /// Goes on from these weights, with a fresh optimiser.
    pub(crate) fn trainer(&self, settings: &Settings, cpu: Cpu) -> TransformerTrainer<'_> {
        let (shape, Tuned { tensors, words }) = (self.header.shape(&self.task), &*self.tuned);
        TransformerTrainer::new(
            cpu,
            shape,
            settings.of_step(),
            tensors,
            &self.pretrained_words,
            words,
        )
    }

    pub(crate) fn word(&self, word: u32) -> &[f32] {
        let hidden = self.header.architecture.hidden_size;
        let pretrained = &self.pretrained_words[word as usize * hidden..][..hidden];
        self.tuned.words.get(&word).map_or(pretrained, Vec::as_slice)
    }
}

impl EncoderHeader {
    pub fn shape(&self, task: &Task) -> TransformerShape {
        self.architecture.shape(task)
    }

    pub fn limits(&self) -> TokenLimits {
        let Architecture { max_position_embeddings, vocab_size, .. } = self.architecture;
        TokenLimits {
            tokens: self.max_tokens.clamp(4, max_position_embeddings),
            vocabulary: vocab_size,
        }
    }
}
