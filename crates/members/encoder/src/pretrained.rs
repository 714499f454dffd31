//! An encoder as its authors published it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use bronca_compute::{Cpu, Part, Role, TensorSpec, TransformerTrainer};
use bronca_task::Task;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::architecture::Architecture;
use crate::encoder::{EncoderHeader, Tuned};
use crate::tensor_file::TensorFile;
use crate::tokenizer::SubwordTokenizer;
use crate::{Encoder, EncoderError, Settings};

const MEGABYTE: u64 = 1 << 20;

pub struct Pretrained {
    architecture: Architecture,
    tokenizer: Arc<SubwordTokenizer>,
    /// `[vocabulary, hidden]`.
    words: Arc<Vec<f32>>,
    /// The head's are empty.
    tensors: Vec<Vec<f32>>,
    /// Of the three files.
    pub(crate) checksum: u64,
}

impl Pretrained {
    /// Reads config.json, tokenizer.json and model.safetensors.
    pub fn load(folder: &Path) -> Result<Self, EncoderError> {
        let mut files = PublishedFiles { folder, checksum: 0 };
        let (architecture, first_position) =
            files.parse("config.json", MEGABYTE, |json| Architecture::from_config(&json))?;
        let tokenizer = files.parse("tokenizer.json", 128 * MEGABYTE, |json| {
            SubwordTokenizer::new(String::from_utf8(json).map_err(|error| error.to_string())?)
        })?;
        let (words, tensors) = files.parse("model.safetensors", 4096 * MEGABYTE, |bytes| {
            let file = TensorFile::new(&bytes)?;
            let Architecture { vocab_size, hidden_size, .. } = architecture;
            let words =
                file.exactly("embeddings.word_embeddings.weight", vocab_size, hidden_size)?;
            let specs = architecture.shape(&Task::default()).tensors();
            let tensors = specs.par_iter().map(|spec| initial(&file, spec, first_position));
            let tensors = tensors.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
            Ok((Arc::new(words), tensors))
        })?;
        let tokenizer = Arc::new(tokenizer);
        Ok(Self { architecture, tokenizer, words, tensors, checksum: files.checksum })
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

fn initial(
    file: &TensorFile,
    spec: &TensorSpec,
    first_position: usize,
) -> Result<Vec<f32>, String> {
    let TensorSpec { ref name, rows, columns, .. } = *spec;
    if spec.part == Part::Head {
        return Ok(Vec::new());
    }
    if spec.role == Role::Statistic {
        return Ok(vec![1.0; columns]);
    }
    if name.contains(".self.") {
        let (rows, columns) = if rows == 1 { (1, columns / 3) } else { (rows / 3, columns) };
        let parts = [".self.query.", ".self.key.", ".self.value."].into_iter();
        let parts = parts.map(|part| file.exactly(&name.replace(".self.", part), rows, columns));
        return Ok(parts.collect::<Result<Vec<_>, _>>()?.concat());
    }
    if name.contains(".position_embeddings.") {
        // Every token is of the first type, so that type's vector is folded into the positions.
        let types = file.at_least("embeddings.token_type_embeddings.weight", 1, columns)?;
        let positions = file.at_least(name, first_position + rows, columns)?;
        let positions = positions[first_position * columns..][..rows * columns].iter();
        return Ok(positions.zip(types[..columns].iter().cycle()).map(|(a, b)| a + b).collect());
    }
    file.exactly(name, rows, columns)
}

struct PublishedFiles<'a> {
    folder: &'a Path,
    checksum: u64,
}

impl PublishedFiles<'_> {
    fn parse<T>(
        &mut self,
        name: &str,
        most_bytes: u64,
        parse: impl FnOnce(Vec<u8>) -> Result<T, String>,
    ) -> Result<T, EncoderError> {
        let path = self.folder.join(name);
        let unusable = |reason| EncoderError::Unusable { path: path.clone(), reason };
        let unreadable = |source: std::io::Error| match source.kind() {
            ErrorKind::NotFound => EncoderError::Missing { path: path.clone() },
            _ => EncoderError::Read { path: path.clone(), source },
        };
        let length = path.metadata().map_err(unreadable)?.len();
        if length > most_bytes {
            return Err(unusable(format!("it is over {} MB", most_bytes / MEGABYTE)));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        let file = File::open(&path).map_err(unreadable)?;
        file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
        self.checksum = xxh3_64_with_seed(&bytes, self.checksum);
        parse(bytes).map_err(unusable)
    }
}
