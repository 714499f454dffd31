use std::collections::BTreeMap;
use std::sync::Arc;

use bronca_compute::{Cpu, TransformerTrainer};
use serde::{Deserialize, Serialize};

use crate::Settings;
use crate::architecture::Architecture;
use crate::tokenizer::{Limits, Tokenizer};

/// A fine-tuned encoder. Clones share their numbers.
#[derive(Clone)]
pub struct Encoder {
    pub(crate) header: Header,
    pub(crate) tokenizer: Arc<Tokenizer>,
    pub(crate) pretrained_words: Arc<Vec<f32>>,
    pub(crate) tuned: Arc<Tuned>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Header {
    pub architecture: Architecture,
    pub max_tokens: usize,
}

/// What training changes.
pub struct Tuned {
    pub tensors: Vec<Vec<f32>>,
    /// Only the words that the training texts hold.
    pub words: BTreeMap<u32, Vec<f32>>,
}

impl Encoder {
    /// Goes on from these weights, with a fresh optimiser.
    pub(crate) fn trainer(&self, settings: &Settings, cpu: Cpu) -> TransformerTrainer<'_> {
        let (shape, Tuned { tensors, words }) = (self.header.architecture.shape(), &*self.tuned);
        TransformerTrainer::new(
            cpu,
            shape,
            settings.tuning(),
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

impl Header {
    pub fn limits(&self) -> Limits {
        let Architecture { max_position_embeddings, vocab_size, .. } = self.architecture;
        Limits { tokens: self.max_tokens.clamp(4, max_position_embeddings), vocabulary: vocab_size }
    }
}
