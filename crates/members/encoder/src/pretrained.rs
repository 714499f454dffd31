//! An encoder as its authors published it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bronca_artifact::checksum_file;
use bronca_compute::{Cpu, Part, TensorSpec, TransformerTrainer};
use bronca_task::Task;
use rayon::prelude::*;

use crate::architecture::Architecture;
use crate::encoder::{EncoderHeader, Tuned};
use crate::published::{CONFIG, Published, TOKENIZER, WEIGHTS};
use crate::tokenizer::SubwordTokenizer;
use crate::{Encoder, EncoderError, Settings};

pub struct Pretrained {
    architecture: Architecture,
    tokenizer: Arc<SubwordTokenizer>,
    /// `[vocabulary, hidden]`.
    words: Arc<Vec<f32>>,
    /// The head's are empty.
    tensors: Vec<Vec<f32>>,
    /// Of the three files.
    pub(crate) checksum: String,
}

impl Pretrained {
    /// Reads config.json, tokenizer.json and model.safetensors.
    pub fn load(folder: &Path) -> Result<Self, EncoderError> {
        let files = Published::open(folder)?;
        let tokenizer = SubwordTokenizer::new(files.tokenizer_json()?);
        let tokenizer = Arc::new(tokenizer.map_err(files.unusable(TOKENIZER))?);
        let (architecture, words) = (files.architecture, Arc::new(files.all_words()?));
        let initial = |spec: &TensorSpec| match spec.part {
            Part::Head => Ok(Vec::new()),
            _ if Published::has(spec) => files.tensor(spec),
            _ => Ok(vec![1.0; spec.columns]),
        };
        let specs = architecture.shape(&Task::default()).tensors();
        let tensors = specs.par_iter().map(initial).collect::<Vec<_>>();
        let tensors = tensors.into_iter().collect::<Result<_, _>>()?;
        let checksums = [CONFIG, TOKENIZER, WEIGHTS].map(|name| checksum_file(&folder.join(name)));
        let checksum = checksums.into_iter().collect::<Result<_, _>>()?;
        Ok(Self { architecture, tokenizer, words, tensors, checksum })
    }

    /// The tokens that an encoder tuned with these settings reads.
    pub fn encode(
        &self,
        settings: &Settings,
        texts: &[&str],
    ) -> Result<Vec<Vec<u32>>, EncoderError> {
        self.tokenizer.encode(texts, self.header(settings).limits())
    }

    /// For single steps. [`fine_tune`](crate::fine_tune) is the whole training.
    pub fn trainer(&self, settings: &Settings, task: &Task, cpu: Cpu) -> TransformerTrainer<'_> {
        let shape = self.header(settings).shape(task);
        let specs = shape.tensors();
        let zeros = vec![0.0; task.width() * shape.hidden];
        let values = specs.iter().zip(&self.tensors).map(|(spec, values)| match spec.part {
            Part::Head => &zeros[..spec.rows * spec.columns],
            _ => values,
        });
        let (values, unchanged) = (Vec::from_iter(values), BTreeMap::new());
        TransformerTrainer::new(cpu, shape, settings.of_step(), &values, &self.words, &unchanged)
    }

    /// What a trainer has reached, after one step or more.
    pub fn tuned(&self, settings: &Settings, task: &Task, trainer: TransformerTrainer) -> Encoder {
        let (tensors, words) = trainer.finish();
        Encoder {
            header: self.header(settings),
            task: task.clone(),
            tokenizer: self.tokenizer.clone(),
            pretrained_words: self.words.clone(),
            tuned: Arc::new(Tuned { tensors, words }),
        }
    }

    fn header(&self, settings: &Settings) -> EncoderHeader {
        let architecture = self.architecture.lowest_layers(settings.max_layers);
        EncoderHeader { architecture, max_tokens: settings.max_tokens }
    }
}
