//! This stage's output, as later stages read it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bronca_artifact::{Artifact, NORMALIZED, Roles, fingerprint};
use bronca_table::Stored;
use bronca_text::{Document, Normalizer};

use crate::STAGE;

pub struct Normalized {
    pub artifact: Artifact,
    pub roles: Roles,
    pub documents: Vec<Document>,
}

impl Normalized {
    pub fn read(path: &Path) -> Result<Self> {
        let artifact = Artifact::open_as(path, NORMALIZED)?;
        let chunks = artifact.decode_chunks(&Document::COLUMNS, Document::from_columns)?;
        let documents = chunks.into_iter().flatten().collect();
        Ok(Self { roles: Roles::read(&artifact)?, artifact, documents })
    }
}

/// The normaliser that an artifact's rows went through. A model must carry that very one.
pub fn normalizer_of(artifact: &Artifact) -> Result<Normalizer> {
    let stale = || {
        let path = artifact.path().display();
        format!(
            "{path} was normalised with other word lists than this bronca's: run normalize again"
        )
    };
    let origin = artifact.origin();
    let normalizer = Normalizer::new(origin.settings_of(STAGE).with_context(stale)?)?;
    let current = fingerprint(&normalizer.to_table());
    ensure!(origin.inputs.get(Normalizer::KIND) == Some(&current), stale());
    Ok(normalizer)
}
