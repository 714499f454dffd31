//! This stage's output, as train-svm reads it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bronca_artifact::{Artifact, COUNTS, FEATURES, Labelled, Roles, Split};
use bronca_features::Featurizer;
use bronca_table::{SparseRows, Stored};

pub struct Features {
    pub artifact: Artifact,
    pub featurizer: Featurizer,
    pub training: Labelled,
    /// Of the training rows. Unweighted, so that each fold of a calibration can weigh them anew.
    pub counts: SparseRows,
}

pub(crate) fn vocabulary_beside(features: &Path) -> PathBuf {
    features.with_extension("vocabulary.parquet")
}

impl Features {
    pub fn read(path: &Path) -> Result<Self> {
        let artifact = Artifact::open_as(path, FEATURES)?;
        let vocabulary = Artifact::open_as(&vocabulary_beside(path), Featurizer::KIND)?;
        artifact.require_made_from(&vocabulary)?;
        let featurizer: Featurizer = vocabulary.load()?;
        let training = Roles::read(&artifact)?.labelled(Split::Train);
        let counts = artifact.features(COUNTS, &training.rows)?;
        if counts.width() != featurizer.width() {
            return Err(artifact.damaged("its width is not its vocabulary's").into());
        }
        Ok(Self { artifact, featurizer, training, counts })
    }
}
