use std::sync::Arc;

use bronca_artifact::{
    ArtifactError, MemberKind, ModelWriter, Origin, Owner, RECIPE_FILE, VECTORS, VectorFile,
};
use bronca_calibration::Calibration;
use bronca_encoder::Encoder;
use bronca_features::Featurizer;
use bronca_model::{Model, ModelError, Vectors};
use bronca_rnn::{Device, EpochLog, Network};
use bronca_search::Outcome;
use bronca_svm::Svm;
use bronca_text::Normalizer;
use bronca_vectors::WordVectors;

use crate::Stages;

/// The fitted state of every step, ready to be saved or to score.
pub struct Trained {
    pub members: Vec<Member>,
    /// Holds the settings that were trained: after a search, its winner's.
    pub settings: Origin,
    pub search: Option<Outcome>,
    pub calibration: Calibration,
    pub labels: Vec<bool>,
}

pub struct Member {
    pub normalizer: Normalizer,
    pub classifier: Classifier,
    pub weight: f32,
}

pub enum Classifier {
    Svm { featurizer: Featurizer, svm: Svm },
    Rnn { vectors: Arc<WordVectors>, network: Network, log: EpochLog },
    Encoder { encoder: Box<Encoder>, log: bronca_encoder::Log },
}

impl Trained {
    /// One classifier.
    pub(crate) fn of(
        stages: &Stages,
        normalizer: Normalizer,
        classifier: Classifier,
        calibration: Calibration,
        labels: &[bool],
    ) -> Self {
        Self {
            members: vec![Member { normalizer, classifier, weight: 1.0 }],
            settings: stages.add_to(Origin::default()),
            search: None,
            calibration,
            labels: labels.to_vec(),
        }
    }

    pub fn save(&self, mut model: ModelWriter, origin: Origin) -> Result<(), ArtifactError> {
        self.members.iter().try_for_each(|member| member.save(&mut model))?;
        if let Some(search) = &self.search {
            model.add(Owner::Model, &search.log)?;
            model.add_text(RECIPE_FILE, &search.recipe.to_string())?;
        }
        let origin = Origin { settings: self.settings.settings.clone(), ..origin };
        bronca_card::finish(model, &self.calibration, &self.labels, &origin)
    }

    pub fn into_model(self, device: &Device) -> Result<Model, ModelError> {
        let members = self.members.into_iter().map(|member| member.into_scorer(device));
        Ok(Model::of(members.collect::<Result<_, _>>()?, self.calibration))
    }
}

impl Member {
    fn save(&self, model: &mut ModelWriter) -> Result<(), ArtifactError> {
        let kind = match self.classifier {
            Classifier::Svm { .. } => MemberKind::Svm,
            Classifier::Rnn { .. } => MemberKind::Rnn,
            Classifier::Encoder { .. } => MemberKind::Encoder,
        };
        let member = model.add_weighted_member(kind, self.weight);
        model.add(member, &self.normalizer)?;
        match &self.classifier {
            Classifier::Svm { featurizer, svm } => {
                model.add(member, featurizer)?;
                model.add(member, svm)
            }
            Classifier::Encoder { encoder, log } => {
                encoder.save(model, member)?;
                model.add(member, log)
            }
            Classifier::Rnn { vectors, network, log } => {
                model.add_with(member, VECTORS, |path, origin| {
                    VectorFile::seal(path, origin, vectors.layout(), vectors.rows())
                })?;
                model.add(member, network)?;
                model.add(member, log)
            }
        }
    }

    fn into_scorer(self, device: &Device) -> Result<(bronca_model::Member, f32), ModelError> {
        use bronca_model::Member as Scorer;
        let Self { normalizer, classifier, weight } = self;
        let scorer = match classifier {
            Classifier::Svm { featurizer, svm } => Scorer::svm(normalizer, &featurizer, &svm),
            Classifier::Encoder { encoder, .. } => {
                Scorer::encoder(normalizer, bronca_encoder::Scorer::new(&encoder)?)
            }
            Classifier::Rnn { vectors, network, .. } => {
                let scorer = bronca_rnn::Scorer::new(network, device)?;
                Scorer::rnn(normalizer, Vectors::InMemory(vectors), scorer)
            }
        };
        Ok((scorer, weight))
    }
}
