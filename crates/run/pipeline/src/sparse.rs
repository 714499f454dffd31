//! From normalised posts to an SVM.

use bronca_calibration::Calibration;
use bronca_features::Featurizer;
use bronca_resample::Method;
use bronca_svm::Extra;
use bronca_text::{Document, Normalizer};

use crate::{Classifier, PipelineError};

pub struct Sparse<'a> {
    pub normalizer: &'a Normalizer,
    pub featurize: &'a bronca_features::Settings,
    pub balance: &'a bronca_resample::Settings,
    pub train: &'a bronca_svm::Settings,
}

/// A post that a teacher scored. It counts as a row of each class, weighted by their odds.
pub struct Lesson {
    pub post: Document,
    pub likelier: Extra,
    pub rarer: Extra,
}

impl Sparse<'_> {
    pub fn fit(
        &self,
        posts: &[Document],
        labels: &[bool],
        groups: &[u32],
        lessons: &[Lesson],
        seed: u64,
    ) -> Result<(Classifier, Calibration), PipelineError> {
        let all_posts = Vec::from_iter(posts.iter().chain(lessons.iter().map(|it| &it.post)));
        let taught_labels = lessons.iter().map(|lesson| lesson.likelier.label);
        let all_labels = Vec::from_iter(labels.iter().copied().chain(taught_labels));
        let (featurizer, mut counts) = Featurizer::fit(self.featurize, &all_posts, &all_labels)?;
        let synthetic = match self.balance.method {
            Method::None => Vec::new(),
            _ => {
                let real = featurizer.weigh(&counts.select(&Vec::from_iter(0..posts.len())));
                bronca_resample::sparse(self.balance, &real, labels, seed)?
            }
        };

        let taught = Vec::from_iter(posts.len()..all_posts.len());
        counts.append(counts.select(&taught));
        let mut extra = Vec::from_iter(lessons.iter().map(|lesson| lesson.likelier));
        extra.extend(lessons.iter().map(|lesson| lesson.rarer));
        extra.extend(bronca_primer::add_rows(
            self.train,
            self.normalizer,
            &featurizer,
            &mut counts,
        ));

        let weighed_for =
            |rows: &[usize]| featurizer.reweigh(&counts, &all_labels, &[rows, &taught].concat());
        let (svm, calibration) =
            bronca_svm::fit(self.train, &weighed_for, labels, groups, &synthetic, &extra, seed)?;
        Ok((Classifier::Svm { featurizer, svm }, calibration))
    }
}
