use std::sync::Arc;

use bronca_artifact::{ArtifactError, MemberKind, ModelFolder, Owner, VECTORS, VectorFile};
use bronca_features::{Featurizer, LinearScorer};
use bronca_rnn::{Device, Scorer};
use bronca_svm::Svm;
use bronca_table::Stored;
use bronca_text::{Document, Normalizer};
use bronca_vectors::{Layout, Sequences, WordVectors};

use crate::ModelError;

/// One classifier, with all that it needs to get from raw text to a margin.
pub enum Member {
    Svm(Box<LinearScorer>),
    Rnn { normalizer: Box<Normalizer>, vectors: Vectors, scorer: Box<Scorer> },
    Encoder { normalizer: Box<Normalizer>, scorer: Box<bronca_encoder::Scorer> },
}

pub enum Vectors {
    InMemory(Arc<WordVectors>),
    OnDisk(Box<VectorFile<Layout>>),
}

impl Vectors {
    pub fn encode(&self, documents: &[Document]) -> Result<Sequences, ArtifactError> {
        let texts = documents.iter().map(Document::tokens);
        match self {
            Self::InMemory(vectors) => vectors.layout().encode(texts, |key| Ok(vectors.row(key))),
            Self::OnDisk(file) => file.layout().encode(texts, |key| file.row(key)),
        }
    }
}

impl Member {
    pub fn svm(normalizer: Normalizer, featurizer: &Featurizer, svm: &Svm) -> Self {
        Self::Svm(Box::new(LinearScorer::new(normalizer, featurizer, &svm.weights, svm.bias)))
    }

    pub fn rnn(normalizer: Normalizer, vectors: Vectors, scorer: Scorer) -> Self {
        Self::Rnn { normalizer: Box::new(normalizer), vectors, scorer: Box::new(scorer) }
    }

    pub fn encoder(normalizer: Normalizer, scorer: bronca_encoder::Scorer) -> Self {
        Self::Encoder { normalizer: Box::new(normalizer), scorer: Box::new(scorer) }
    }

    pub(crate) fn load(
        folder: &ModelFolder,
        index: usize,
        kind: MemberKind,
        device: &Device,
    ) -> Result<Self, ModelError> {
        let owner = Owner::Member(index);
        // A normaliser with lemmas takes about as long to load as a classifier.
        let (normalizer, classifier) = rayon::join(
            || folder.load(owner),
            || Self::load_classifier(folder, owner, kind, device),
        );
        Ok(classifier?(normalizer?))
    }

    fn load_classifier(
        folder: &ModelFolder,
        owner: Owner,
        kind: MemberKind,
        device: &Device,
    ) -> Result<Box<dyn FnOnce(Normalizer) -> Self + Send>, ModelError> {
        Ok(match kind {
            MemberKind::Svm => {
                let featurizer: Featurizer = folder.load(owner)?;
                let weights = folder.artifact(owner, Svm::KIND)?;
                let svm: Svm = weights.load()?;
                if svm.weights.len() != featurizer.width() {
                    return Err(weights.damaged("it does not fit the vocabulary").into());
                }
                Box::new(move |normalizer| Self::svm(normalizer, &featurizer, &svm))
            }
            MemberKind::Encoder => {
                let scorer = bronca_encoder::Scorer::open(folder, owner)?;
                Box::new(|normalizer| Self::encoder(normalizer, scorer))
            }
            MemberKind::Rnn => {
                let file = Box::new(VectorFile::new(folder.artifact(owner, VECTORS)?)?);
                let scorer = Scorer::new(folder.load(owner)?, device)?;
                Box::new(|normalizer| Self::rnn(normalizer, Vectors::OnDisk(file), scorer))
            }
        })
    }

    pub(crate) fn normalizer(&self) -> &Normalizer {
        match self {
            Self::Svm(scorer) => scorer.normalizer(),
            Self::Rnn { normalizer, .. } | Self::Encoder { normalizer, .. } => normalizer,
        }
    }

    pub(crate) fn margins(&self, texts: &[&str]) -> Result<Vec<f32>, ModelError> {
        match self {
            Self::Svm(scorer) => Ok(scorer.margins(texts)),
            Self::Encoder { normalizer, scorer } => {
                let documents = normalizer.normalize_all(texts);
                Ok(scorer.margins(&Vec::from_iter(documents.iter().map(Document::text)))?)
            }
            Self::Rnn { normalizer, vectors, scorer } => {
                Ok(scorer.margins(&vectors.encode(&normalizer.normalize_all(texts))?)?)
            }
        }
    }
}
