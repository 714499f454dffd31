//! The SVM as a member of a model.

use std::sync::Arc;

use bronca_artifact::{ArtifactError, ModelFolder, ModelWriter, Owner};
use bronca_calibration::Calibration;
use bronca_device::DeviceChoice;
use bronca_features::{Featurizer, LinearScorer, Posts};
use bronca_member::{Evidence, Fitted, Kind, Member, Scorer, Training, WeighedTerm};
use bronca_primer::ExtraPosts;
use bronca_table::Stored;
use bronca_task::{Failure, LabelledPosts, Observer};
use bronca_text::Normalizer;

use crate::scoring::SvmScorer;
use crate::{LinearClassifier, Sections, Svm};

pub const KIND: Kind = Kind {
    name: "svm",
    record_settings: |recipe, origin| Ok(Sections::of(recipe)?.record(origin)),
    fit: |recipe, training| {
        Sections::of(recipe)?.fit_member(training, &ExtraPosts::none(training.posts.labels.task()))
    },
    open,
};

struct SvmMember {
    normalizer: Normalizer,
    classifier: LinearClassifier,
}

impl Sections {
    /// Runs every stage, also on posts that a teacher scored.
    pub fn fit_member(&self, training: Training, taught: &ExtraPosts) -> Result<Fitted, Failure> {
        let Training { posts: LabelledPosts { texts, labels, groups }, seed, observer, .. } =
            training;
        let normalizer = Normalizer::new(self.normalize.clone())?;
        let rows = (Posts::default().and_texts(&normalizer, texts), labels, groups);
        // Taught posts shape the vocabulary, so counts with any are no other fit's.
        let shared = training.shared.filter(|_| taught.texts.is_empty());
        let count = || self.count(&normalizer, rows, taught);
        let counts =
            Training { shared, ..training }.once(&(&self.normalize, &self.featurize), count)?;
        let rows = (Arc::unwrap_or_clone(counts), labels, groups);
        let (classifier, calibration) =
            self.fit_counts(&normalizer, rows, taught, seed, observer)?;
        Ok(classifier.into_fitted(normalizer, calibration))
    }
}

impl LinearClassifier {
    pub fn into_fitted(self, normalizer: Normalizer, calibration: Calibration) -> Fitted {
        Fitted { member: Box::new(SvmMember { normalizer, classifier: self }), calibration }
    }
}

fn open(folder: &ModelFolder, owner: Owner) -> Result<Box<dyn Member>, Failure> {
    // A normaliser with lemmas takes about as long to load as the rest.
    let (normalizer, featurizer) =
        rayon::join(|| folder.load(owner), || folder.load::<Featurizer>(owner));
    let (featurizer, weights) = (featurizer?, folder.artifact(owner, Svm::KIND)?);
    let svm: Svm = weights.load()?;
    if svm.task != folder.origin().task || svm.planes[0].weights.len() != featurizer.width() {
        return Err(weights.damaged("it does not fit the vocabulary or the heads").into());
    }
    let classifier = LinearClassifier { featurizer, svm };
    Ok(Box::new(SvmMember { normalizer: normalizer?, classifier }))
}

impl Member for SvmMember {
    fn kind(&self) -> &'static str {
        KIND.name
    }

    fn normalizer_mut(&mut self) -> Option<&mut Normalizer> {
        Some(&mut self.normalizer)
    }

    fn save(&self, model: &mut ModelWriter, owner: Owner) -> Result<(), ArtifactError> {
        model.add(owner, &self.normalizer)?;
        model.add(owner, &self.classifier.featurizer)?;
        model.add(owner, &self.classifier.svm)
    }

    fn add_evidence(&self, evidence: &mut Evidence) {
        let LinearClassifier { featurizer, svm } = &self.classifier;
        let weighed = featurizer.terms().enumerate().filter_map(|(column, (family, term))| {
            let weights = svm.planes.iter().map(|plane| plane.weights[column]);
            Some(WeighedTerm { family, term: term?.to_owned(), weights: weights.collect() })
        });
        evidence.terms = weighed.collect();
    }

    fn into_scorer(
        self: Box<Self>,
        _: DeviceChoice,
        _: &dyn Observer,
    ) -> Result<Box<dyn Scorer>, Failure> {
        let LinearClassifier { featurizer, svm } = &self.classifier;
        let heads = Vec::from_iter(svm.planes.iter().map(|it| (it.weights.as_slice(), it.bias)));
        Ok(Box::new(SvmScorer(LinearScorer::new(self.normalizer, featurizer, &heads))))
    }
}
