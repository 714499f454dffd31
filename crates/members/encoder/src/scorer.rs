use std::sync::Arc;

use bronca_compute::{Cpu, TransformerScorer};
use bronca_task::{Margins, Task};

use crate::compressed::Restored;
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
    Restored(Box<Restored>),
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
        let (cpu, shape) = (Cpu::from_environment()?, files.header.shape(&files.task));
        let specs = shape.tensors();
        let (tokenizer, transformer) = rayon::join(
            || files.tokenizer.load(),
            || TransformerScorer::read(cpu, shape, |place| files.tensor(place, &specs[place])),
        );
        let (tokenizer, words) = (Arc::new(tokenizer?), WordTable::OnDisk(Box::new(files.words)));
        Ok(Self { header: files.header, tokenizer, words, transformer: transformer? })
    }

    /// The same, from a pretrained encoder and the differences from it.
    pub(crate) fn restore(encoder: Restored, task: &Task) -> Result<Self, EncoderError> {
        let (cpu, header) = (Cpu::from_environment()?, encoder.header());
        let (shape, specs) = (header.shape(task), header.shape(task).tensors());
        let (tokenizer, transformer) = rayon::join(
            || encoder.tokenizer(),
            || TransformerScorer::read(cpu, shape, |place| encoder.tensor(place, &specs[place])),
        );
        let (tokenizer, words) = (Arc::new(tokenizer?), WordTable::Restored(Box::new(encoder)));
        Ok(Self { header, tokenizer, words, transformer: transformer? })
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
            WordTable::OnDisk(file) => Ok(file.word(word)?),
            WordTable::Restored(encoder) => encoder.word(word),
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
