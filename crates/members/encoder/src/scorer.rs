use std::sync::Arc;

use bronca_artifact::{ModelFolder, Owner};
use bronca_compute::{Cpu, TransformerScorer};

use crate::encoder::Header;
use crate::stored::{StoredWords, read_tensors};
use crate::tokenizer::Tokenizer;
use crate::{Encoder, EncoderError};

/// A tuned encoder, packed for this processor. Threads may share it.
pub struct Scorer {
    header: Header,
    tokenizer: Arc<Tokenizer>,
    words: Words,
    transformer: TransformerScorer,
}

enum Words {
    InMemory(Encoder),
    OnDisk(Box<StoredWords>),
}

impl Scorer {
    pub fn new(encoder: &Encoder) -> Result<Self, EncoderError> {
        Ok(Self::on(Cpu::from_environment()?, encoder))
    }

    /// With the arithmetic of your choice.
    pub fn on(cpu: Cpu, encoder: &Encoder) -> Self {
        let (header, tokenizer) = (encoder.header, encoder.tokenizer.clone());
        let shape = header.architecture.shape();
        let transformer = TransformerScorer::new(cpu, shape, &encoder.tuned.tensors);
        Self { header, tokenizer, words: Words::InMemory(encoder.clone()), transformer }
    }

    /// Reads what [`Encoder::save`] wrote. Word vectors are read when first needed.
    pub fn open(folder: &ModelFolder, owner: Owner) -> Result<Self, EncoderError> {
        let cpu = Cpu::from_environment()?;
        let (tokenizer, tensors) =
            rayon::join(|| folder.load::<Tokenizer>(owner), || read_tensors(folder, owner));
        let (tokenizer, (header, tensors)) = (Arc::new(tokenizer?), tensors?);
        let words = StoredWords::open(folder, owner, header.architecture.hidden_size)?;
        let transformer = TransformerScorer::new(cpu, header.architecture.shape(), &tensors);
        Ok(Self { header, tokenizer, words: Words::OnDisk(Box::new(words)), transformer })
    }

    /// Each text's logit of being aggressive. No bit of it depends on the other texts or on the
    /// thread count.
    pub fn margins(&self, texts: &[&str]) -> Result<Vec<f32>, EncoderError> {
        let vector = |&word: &u32| match &self.words {
            Words::InMemory(encoder) => Ok(encoder.word(word)),
            Words::OnDisk(file) => file.word(word),
        };
        let tokens = self.tokenizer.encode(texts, self.header.limits())?;
        let vectors = tokens.iter().map(|text| text.iter().map(vector).collect());
        let margins = self.transformer.margins(&vectors.collect::<Result<Vec<_>, _>>()?);
        match margins.iter().position(|margin| !margin.is_finite()) {
            Some(text) => Err(EncoderError::Score(text)),
            None => Ok(margins),
        }
    }
}
