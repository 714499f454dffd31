use std::sync::Arc;

use bronca_compute::{Cpu, TransformerScorer};
use bronca_task::{Margins, Task};

use crate::encoder::EncoderHeader;
use crate::loss::into_margins;
use crate::stored::{EncoderFiles, StoredWords};
use crate::tokenizer::SubwordTokenizer;
use crate::{Encoder, EncoderError};

/// A tuned encoder, packed for this processor. Threads may share it.
pub struct EncoderScorer {
    header: EncoderHeader,
    task: Task,
    tokenizer: Arc<SubwordTokenizer>,
    words: WordTable,
    transformer: TransformerScorer,
}

enum WordTable {
    InMemory(Encoder),
    OnDisk(Box<StoredWords>),
}

impl EncoderScorer {
    pub fn new(encoder: &Encoder) -> Result<Self, EncoderError> {
        Ok(Self::on(Cpu::from_environment()?, encoder))
    }

    /// With the arithmetic of your choice.
    pub fn on(cpu: Cpu, encoder: &Encoder) -> Self {
        let Encoder { header, task, tokenizer, tuned, .. } = encoder.clone();
        let transformer = TransformerScorer::new(cpu, header.shape(&task), &tuned.tensors);
        Self { header, task, tokenizer, words: WordTable::InMemory(encoder.clone()), transformer }
    }

    /// Word vectors are read when first needed.
    pub(crate) fn read(files: EncoderFiles) -> Result<Self, EncoderError> {
        let cpu = Cpu::from_environment()?;
        let (tokenizer, tensors) = rayon::join(|| files.tokenizer.load(), || files.read_tensors());
        let EncoderFiles { header, task, words, .. } = files;
        let (tokenizer, words) = (Arc::new(tokenizer?), WordTable::OnDisk(Box::new(words)));
        let transformer = TransformerScorer::new(cpu, header.shape(&task), &tensors?);
        Ok(Self { header, task, tokenizer, words, transformer })
    }

    /// The log-odds of each head, for texts that are normalised already. No bit of them depends on
    /// the other texts or on the thread count.
    pub fn margins(&self, texts: &[&str]) -> Result<Margins, EncoderError> {
        Ok(into_margins(&self.task, self.logits(texts)?))
    }

    /// Text by text, one for each head.
    pub fn logits(&self, texts: &[&str]) -> Result<Vec<f32>, EncoderError> {
        let vector = |&word: &u32| match &self.words {
            WordTable::InMemory(encoder) => Ok(encoder.word(word)),
            WordTable::OnDisk(file) => file.word(word),
        };
        let tokens = self.tokenizer.encode(texts, self.header.limits())?;
        let vectors = tokens.iter().map(|text| text.iter().map(vector).collect());
        let logits = self.transformer.logits(&vectors.collect::<Result<Vec<_>, _>>()?);
        match logits.iter().position(|logit| !logit.is_finite()) {
            Some(place) => Err(EncoderError::Score(place / self.task.width())),
            None => Ok(logits),
        }
    }
}
