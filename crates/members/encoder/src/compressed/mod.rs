//! A tuned encoder, kept only as its differences from the pretrained one.
//!
//! It holds no number and no word of the pretrained encoder, only its name and checksums. Every
//! piece of that is checked as it is read, so nothing has to hash the whole of it.

mod difference;
mod differences;
mod making;
mod restored;
mod start;

use bronca_artifact::{Artifact, ArtifactError, ModelFolder, ModelWriter, Owner};
use bronca_device::DeviceChoice;
use bronca_member::{Member, Scorer};
use bronca_table::Stored;
use bronca_task::{Failure, Observer, Task};
use bronca_text::Normalizer;

use crate::reading::EncoderReader;
use crate::stored::EncoderFiles;
use crate::{EncoderError, EncoderScorer, FoldLog, KIND};
use differences::Differences;

pub use making::Compression;
pub use restored::Restored;
pub use start::TunedStart;

pub struct CompressedEncoder {
    normalizer: Normalizer,
    differences: Differences,
    log: Artifact,
    task: Task,
}

/// The encoder member `owner` of a model, compressed unless it is already.
pub fn compress(
    folder: &ModelFolder,
    owner: Owner,
    compression: &Compression,
    observer: &dyn Observer,
) -> Result<Box<dyn Member>, EncoderError> {
    if CompressedEncoder::is_in(folder, owner) {
        return Ok(Box::new(CompressedEncoder::open(folder, owner)?));
    }
    let differences = compression.apply(&EncoderFiles::open(folder, owner)?, observer)?;
    Ok(Box::new(CompressedEncoder::with(differences, folder, owner)?))
}

impl CompressedEncoder {
    pub fn is_in(folder: &ModelFolder, owner: Owner) -> bool {
        folder.has(owner, Differences::KIND)
    }

    pub fn open(folder: &ModelFolder, owner: Owner) -> Result<Self, ArtifactError> {
        let artifact = folder.artifact(owner, Differences::KIND)?;
        let differences: Differences = artifact.load()?;
        differences.check(&folder.origin().task).map_err(|reason| artifact.damaged(reason))?;
        Self::with(differences, folder, owner)
    }

    fn with(
        differences: Differences,
        folder: &ModelFolder,
        owner: Owner,
    ) -> Result<Self, ArtifactError> {
        let normalizer = folder.load(owner)?;
        let log = folder.artifact(owner, FoldLog::KIND)?;
        Ok(Self { normalizer, differences, log, task: folder.origin().task.clone() })
    }
}

impl Member for CompressedEncoder {
    fn kind(&self) -> &'static str {
        KIND.name
    }

    fn normalizer_mut(&mut self) -> Option<&mut Normalizer> {
        Some(&mut self.normalizer)
    }

    fn save(&self, model: &mut ModelWriter, owner: Owner) -> Result<(), ArtifactError> {
        model.add(owner, &self.normalizer)?;
        model.add(owner, &self.differences)?;
        model.add_copy(owner, &self.log)
    }

    fn into_scorer(
        self: Box<Self>,
        _: DeviceChoice,
        observer: &dyn Observer,
    ) -> Result<Box<dyn Scorer>, Failure> {
        let encoder = Restored::fetch(self.differences, observer)?;
        let scorer = EncoderScorer::restore(encoder, &self.task)?;
        Ok(Box::new(EncoderReader { normalizer: self.normalizer, scorer }))
    }
}
