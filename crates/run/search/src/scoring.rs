//! Scores one trial: the heads' mean F1 on the pooled predictions of all folds.

use std::sync::Arc;

use bronca_calibration::Threshold;
use bronca_features::{Block, Lexicon, Selection, fold_features};
use bronca_metrics::Confusions;
use bronca_primer::ExtraPosts;
use bronca_resample::Method;
use bronca_split::Fold;
use bronca_svm::Sections;
use bronca_task::{Failure, LabelledPosts, Margins, Unobserved};
use ndarray::Array2;

use crate::prepared::Prepared;

pub(crate) struct CrossValidation<'a> {
    pub posts: LabelledPosts<'a>,
    pub folds: Vec<Fold>,
    pub seed: u64,
}

impl CrossValidation<'_> {
    pub fn score(&self, candidate: &Sections, prepared: &Prepared) -> Result<f64, Failure> {
        let LabelledPosts { texts, labels, groups } = self.posts;
        let posts = prepared.documents(texts);
        let needs_whole_fit = candidate.balance.method != Method::None
            || candidate.train.threshold != Threshold::Boundary
            || candidate.train.primer + candidate.train.counterexamples > 0.0
            || candidate.featurize.max_terms > 0;
        let mut confusions = Confusions::new(labels.task().width());
        for fold in &self.folds {
            let own_labels = labels.select(&fold.train);
            let (own_posts, own_groups) = (pick(&posts, &fold.train), pick(groups, &fold.train));
            let verdicts = if needs_whole_fit {
                let rows = (own_posts.as_slice(), &own_labels, own_groups.as_slice());
                let (normalizer, taught) = (&prepared.normalizer, &ExtraPosts::none(labels.task()));
                let (classifier, calibration) =
                    candidate.fit(normalizer, rows, taught, self.seed, &Unobserved)?;
                calibration.scores(&classifier.margins(&pick(&posts, &fold.test))).verdicts
            } else {
                let (settings, selections) =
                    (&candidate.featurize, candidate.featurize.selections()?);
                let lexicon =
                    Lexicon::fit(settings, &selections, &own_posts, &own_labels, &own_groups);
                self.decide(&self.margins_from_blocks(candidate, prepared, &lexicon, fold)?)
            };
            confusions.add(&labels.select(&fold.test), |row, head| verdicts[(row, head)]);
        }
        Ok(confusions.mean_f1())
    }

    /// Of the fold's test rows, with neither a vocabulary nor a calibration.
    fn margins_from_blocks(
        &self,
        candidate: &Sections,
        prepared: &Prepared,
        lexicon: &Lexicon,
        fold: &Fold,
    ) -> Result<Margins, Failure> {
        let (labels, posts) = (self.posts.labels, &prepared.documents(self.posts.texts));
        let block = |part: &Selection| match part.reads_lexicon() {
            true => Arc::new(Block::count(part, posts, labels, lexicon)),
            false => prepared.block(part, posts, labels),
        };
        let blocks = |family: &Selection| family.parts().iter().map(block).collect();
        let families: Vec<Vec<_>> = candidate.featurize.selections()?.iter().map(blocks).collect();
        let features = fold_features(&candidate.featurize, &families, labels, &fold.test)?;
        let svm = bronca_svm::solve(&candidate.train, &features, labels, &fold.train, self.seed)?;
        Ok(svm.margins(&features, &fold.test))
    }

    /// As microTC does: by the sign of a label's margin, or by the highest margin among classes.
    fn decide(&self, margins: &Margins) -> Array2<bool> {
        let least = |row: usize| match self.posts.labels.task().is_classes() {
            true => margins.row(row).fold(f32::MIN, |highest, &margin| highest.max(margin)),
            false => 0.0,
        };
        Array2::from_shape_fn(margins.dim(), |(row, head)| margins[(row, head)] >= least(row))
    }
}

fn pick<T: Copy>(items: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| items[row]).collect()
}
