//! Scores one trial: F1 of the aggressive class on the pooled predictions of all folds.

use std::error::Error;
use std::sync::Arc;

use bronca_calibration::Threshold;
use bronca_features::{Block, Featurizer, Lexicon, Selection, fold_features};
use bronca_metrics::Confusion;
use bronca_resample::Method;
use bronca_split::Fold;
use bronca_text::Document;

use crate::Corpus;
use crate::candidate::Candidate;
use crate::prepared::Prepared;

type Failure = Box<dyn Error>;

pub(crate) struct CrossValidation<'a> {
    pub corpus: &'a Corpus<'a>,
    pub folds: Vec<Fold>,
    pub seed: u64,
}

impl CrossValidation<'_> {
    pub fn score(&self, candidate: &Candidate, prepared: &Prepared) -> Result<f64, Failure> {
        let posts = prepared.documents(self.corpus.texts);
        let needs_whole_fit = candidate.balance.method != Method::None
            || candidate.svm.threshold != Threshold::Boundary
            || candidate.svm.primer + candidate.svm.counterexamples > 0.0
            || candidate.features.max_terms > 0;
        let mut confusion = Confusion::default();
        for fold in &self.folds {
            let predicted = if needs_whole_fit {
                self.predict_by_whole_fit(candidate, prepared, &posts, fold)?
            } else {
                self.predict_from_blocks(candidate, prepared, &posts, fold)?
            };
            for (&row, predicted) in fold.test.iter().zip(predicted) {
                confusion.add(self.corpus.labels[row], predicted);
            }
        }
        Ok(confusion.f1())
    }

    /// The sign of the margin decides, so neither a vocabulary nor a calibration is needed.
    fn predict_from_blocks(
        &self,
        candidate: &Candidate,
        prepared: &Prepared,
        posts: &[&Document],
        fold: &Fold,
    ) -> Result<Vec<bool>, Failure> {
        let (labels, settings) = (self.corpus.labels, &candidate.features);
        let selections = settings.selections()?;
        let (training, training_labels) = (pick(posts, &fold.train), pick(labels, &fold.train));
        let lexicon = Lexicon::fit(settings, &selections, &training, &training_labels);
        let block = |part: &Selection| match part.reads_lexicon() {
            true => Arc::new(Block::count(part, posts, labels, &lexicon)),
            false => prepared.block(part, posts, labels),
        };
        let blocks = |family: &Selection| family.parts().iter().map(block).collect();
        let families: Vec<Vec<_>> = selections.iter().map(blocks).collect();
        let features = fold_features(settings, &families, labels, &fold.test)?;

        let mut dual = vec![0.0; labels.len()];
        let svm = bronca_svm::solve(
            &candidate.svm,
            &features,
            labels,
            &fold.train,
            &mut dual,
            self.seed,
        )?;
        Ok(fold.test.iter().map(|&row| svm.margin(features.row(row)) >= 0.0).collect())
    }

    /// Trains on the fold just as the stages would.
    fn predict_by_whole_fit(
        &self,
        candidate: &Candidate,
        prepared: &Prepared,
        posts: &[&Document],
        fold: &Fold,
    ) -> Result<Vec<bool>, Failure> {
        let labels = pick(self.corpus.labels, &fold.train);
        let groups = pick(self.corpus.groups, &fold.train);
        let (featurizer, mut counts) =
            Featurizer::fit(&candidate.features, &pick(posts, &fold.train), &labels)?;
        let features = featurizer.weigh(&counts);
        let synthetic = bronca_resample::sparse(&candidate.balance, &features, &labels, self.seed)?;
        let extra =
            bronca_primer::add_rows(&candidate.svm, &prepared.normalizer, &featurizer, &mut counts);
        let weighed_for = |rows: &[usize]| featurizer.reweigh(&counts, &labels, rows);
        let (svm, calibration) = bronca_svm::fit(
            &candidate.svm,
            &weighed_for,
            &labels,
            &groups,
            &synthetic,
            &extra,
            self.seed,
        )?;
        let tested = featurizer.weigh(&featurizer.count(&pick(posts, &fold.test)));
        let probabilities = tested.iter().map(|row| calibration.probability(svm.margin(row)));
        Ok(probabilities.map(|probability| probability >= calibration.threshold()).collect())
    }
}

fn pick<T: Copy>(items: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| items[row]).collect()
}
