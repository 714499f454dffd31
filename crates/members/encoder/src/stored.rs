//! Encoders, checkpoints and logs as tables.

use bronca_artifact::{
    ArtifactError, ArtifactWriter, ModelFolder, ModelWriter, Owner, Packing, VECTORS, VectorFile,
};
use bronca_compute::TensorSpec;
use bronca_table::{Stored, Table, TableError};
use rayon::prelude::*;

use crate::encoder::Header;
use crate::{Checkpoint, Encoder, EncoderError, FoldReport, Log};

/// A row for each tensor, in a chunk of its own: `name`, `shape` and its row-major `values`.
const TENSORS: &str = "encoder";

fn tensor_table<'a>(rows: &[(&'a TensorSpec, &'a Vec<f32>)]) -> Table {
    let shape = |spec: &TensorSpec| vec![spec.rows as i64, spec.columns as i64];
    Table::new()
        .with_texts("name", rows.iter().map(|(spec, _)| spec.name.as_str()))
        .with_column("shape", rows.iter().map(|(spec, _)| shape(spec)))
        .with_number_lists("values", rows.iter().map(|(_, values)| values.as_slice()))
}

/// A token's number, padded so that the order of text is the order of numbers.
fn key(word: u32) -> String {
    format!("{word:07}")
}

impl Encoder {
    /// Adds all that [`Scorer::open`](crate::Scorer::open) needs.
    pub fn save(&self, model: &mut ModelWriter, owner: Owner) -> Result<(), ArtifactError> {
        model.add(owner, &*self.tokenizer)?;
        model.add_with(owner, TENSORS, |path, origin| {
            let like = tensor_table(&[]).with_header(&self.header);
            let mut writer = ArtifactWriter::create(path, &like, Packing::Plain)?;
            for tensor in self.header.architecture.shape().tensors().iter().zip(&self.tuned.tensors)
            {
                writer.write(&tensor_table(&[tensor]))?;
            }
            writer.seal(TENSORS, origin)
        })?;
        let keys: Vec<_> = (0..self.header.architecture.vocab_size as u32).map(key).collect();
        let rows = keys.iter().zip(0..).map(|(key, word)| (key.as_str(), self.word(word)));
        model.add_with(owner, VECTORS, |path, origin| VectorFile::seal(path, origin, (), rows))
    }
}

pub fn read_tensors(
    folder: &ModelFolder,
    owner: Owner,
) -> Result<(Header, Vec<Vec<f32>>), EncoderError> {
    let artifact = folder.artifact(owner, TENSORS)?;
    let header: Header = artifact.header()?;
    header.architecture.check().map_err(|reason| artifact.damaged(reason))?;
    let specs = header.architecture.shape().tensors();
    if artifact.chunks() != specs.len() {
        return Err(artifact.damaged("its tensors do not fit its header").into());
    }
    let tensors = specs.par_iter().enumerate().map(|(chunk, spec)| {
        artifact.decode_chunk(chunk, |table| {
            let is_named = table.column::<String>("name")? == [spec.name.as_str()];
            let values = table.number_lists("values")?.next().map(<[f32]>::to_vec);
            values
                .filter(|values| is_named && values.len() == spec.rows * spec.columns)
                .ok_or_else(|| TableError::Invalid(format!("`{}` is not in its place", spec.name)))
        })
    });
    Ok((header, tensors.collect::<Result<_, _>>()?))
}

pub struct StoredWords {
    file: VectorFile<()>,
    hidden: usize,
}

impl StoredWords {
    pub fn open(folder: &ModelFolder, owner: Owner, hidden: usize) -> Result<Self, ArtifactError> {
        Ok(Self { file: VectorFile::new(folder.artifact(owner, VECTORS)?)?, hidden })
    }

    pub fn word(&self, word: u32) -> Result<&[f32], ArtifactError> {
        let vector = self.file.row(&key(word))?.filter(|vector| vector.len() == self.hidden);
        vector.ok_or_else(|| self.file.artifact().damaged(format!("token {word} has no vector")))
    }
}

impl Stored for Checkpoint {
    const KIND: &'static str = "encoder-checkpoint";

    fn to_table(&self) -> Table {
        Table::new().with_header(self).with_column("held_out", self.held_out.iter().copied())
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        Ok(Self { held_out: table.column("held_out")?, ..table.header()? })
    }
}

impl Stored for Log {
    const KIND: &'static str = "folds";

    fn to_table(&self) -> Table {
        let folds = || self.folds.iter();
        Table::new()
            .with_column("fold", folds().map(|fold| fold.fold as u32))
            .with_column("losses", folds().map(|fold| fold.losses.clone()))
            .with_column("validation_loss", folds().map(|fold| fold.validation_loss))
            .with_column("validation_f1", folds().map(|fold| fold.validation_f1))
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let numbers = table.column::<u32>("fold")?.into_iter().zip(table.column("losses")?);
        let losses = table.column("validation_loss")?.into_iter();
        let folds = numbers.zip(losses.zip(table.column("validation_f1")?));
        let folds = folds.map(|((fold, losses), (validation_loss, validation_f1))| FoldReport {
            fold: fold as usize,
            losses,
            validation_loss,
            validation_f1,
        });
        Ok(Self { folds: folds.collect() })
    }
}
