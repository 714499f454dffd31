use std::sync::Arc;

use bronca_compute::{Cpu, TransformerScorer};
use bronca_task::Margins;

use crate::encoder::EncoderHeader;
use crate::stored::{EncoderFiles, StoredWords};
use crate::tokenizer::SubwordTokenizer;
use crate::{Encoder, EncoderError};

/// A tuned encoder, packed for this processor. Threads may share it.
pub struct EncoderScorer {
    header: EncoderHeader,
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
        Self { header, tokenizer, words: WordTable::InMemory(encoder.clone()), transformer }
    }

    /// Word vectors are read when first needed.
    pub(crate) fn read(files: EncoderFiles) -> Result<Self, EncoderError> {
        let cpu = Cpu::from_environment()?;
        let (tokenizer, tensors) = rayon::join(|| files.tokenizer.load(), || files.read_tensors());
        let EncoderFiles { header, task, words, .. } = files;
        let (tokenizer, words) = (Arc::new(tokenizer?), WordTable::OnDisk(Box::new(words)));
        let transformer = TransformerScorer::new(cpu, header.shape(&task), &tensors?);
        Ok(Self { header, tokenizer, words, transformer })
    }

    /// Whether a normalised text fits the window.
    pub fn reads_all_of(&self, text: &str) -> bool {
        self.tokenizer.fits(text, self.header.limits())
    }

    /// The log-odds of each head, for texts that are normalised already. No bit of them depends on
    /// the other texts or on the thread count.
    pub fn margins(&self, texts: &[&str]) -> Result<Margins, EncoderError> {
        let vector = |&word: &u32| match &self.words {
            WordTable::InMemory(encoder) => Ok(encoder.word(word)),
            WordTable::OnDisk(file) => file.word(word),
        };
        let tokens = self.tokenizer.encode(texts, self.header.limits())?;
        let vectors = tokens.iter().map(|text| text.iter().map(vector).collect());
        let margins = self.transformer.margins(&vectors.collect::<Result<Vec<_>, _>>()?);
        match margins.indexed_iter().find(|(_, margin)| !margin.is_finite()) {
            Some(((text, _), _)) => Err(EncoderError::Score(text)),
            None => Ok(margins),
        }
    }
}
