use std::sync::Arc;

use bronca_artifact::{Artifact, ArtifactError, ModelWriter, Owner, VECTORS, VectorFile};
use bronca_text::Document;
use bronca_vectors::{Layout, Sequences, WordVectors};

/// The word vectors that a network reads. Those on disk are read as they are needed.
pub enum Vectors {
    InMemory(Arc<WordVectors>),
    OnDisk(Box<VectorFile<Layout>>),
}

impl Vectors {
    pub fn open(artifact: Artifact) -> Result<Self, ArtifactError> {
        Ok(Self::OnDisk(Box::new(VectorFile::new(artifact)?)))
    }

    pub fn encode<'a>(
        &self,
        documents: impl IntoIterator<Item = &'a Document>,
    ) -> Result<Sequences, ArtifactError> {
        let texts = documents.into_iter().map(Document::tokens);
        match self {
            Self::InMemory(vectors) => vectors.layout().encode(texts, |key| Ok(vectors.row(key))),
            Self::OnDisk(file) => file.layout().encode(texts, |key| file.row(key)),
        }
    }

    pub(crate) fn save(&self, model: &mut ModelWriter, owner: Owner) -> Result<(), ArtifactError> {
        match self {
            Self::InMemory(vectors) => model.add_with(owner, VECTORS, |path, origin| {
                VectorFile::seal(path, origin, vectors.layout(), vectors.rows())
            }),
            Self::OnDisk(file) => model.add_copy(owner, file.artifact()),
        }
    }
}
