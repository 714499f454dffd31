use std::sync::{Arc, Mutex};

use bronca_text::{Document, Normalizer};
use rayon::prelude::*;

use crate::counter::Counter;
use crate::sums::{Column, Summer};
use crate::vocabulary::Vocabulary;
use crate::{Featurizer, Lexicon, Settings};

/// Posts that a thread takes at a time.
const CHUNK: usize = 128;

/// Goes from raw text to a linear model's margin, with no feature vector in between.
pub struct LinearScorer {
    normalizer: Normalizer,
    settings: Settings,
    lexicon: Lexicon,
    vocabularies: Arc<[Vocabulary]>,
    columns: Vec<Column>,
    bias: f32,
    /// Kept between calls, for their caches. There is one for each thread that was at work.
    idle: Mutex<Vec<Workspace>>,
}

struct Workspace {
    post: Document,
    families: Vec<(Counter, Summer)>,
}

impl LinearScorer {
    /// Panics unless there is one of `weights` for each of the featurizer's columns.
    pub fn new(
        normalizer: Normalizer,
        featurizer: &Featurizer,
        weights: &[f32],
        bias: f32,
    ) -> Self {
        assert_eq!(weights.len(), featurizer.width(), "one weight for each column");
        let column = |(&term_weight, coefficient): (&f32, &f32)| {
            [term_weight * coefficient, featurizer.settings.weighting.mass(term_weight)]
        };
        Self {
            normalizer,
            settings: featurizer.settings.clone(),
            lexicon: featurizer.lexicon.clone(),
            vocabularies: featurizer.vocabularies.clone(),
            columns: featurizer.weights.iter().zip(weights).map(column).collect(),
            bias,
            idle: Mutex::default(),
        }
    }

    pub fn normalizer(&self) -> &Normalizer {
        &self.normalizer
    }

    /// `w . x + b` for each text, whatever its batch and the number of threads.
    pub fn margins(&self, texts: &[&str]) -> Vec<f32> {
        let mut margins = vec![0.0; texts.len()];
        margins.par_chunks_mut(CHUNK).zip(texts.par_chunks(CHUNK)).for_each(|(margins, texts)| {
            let idle = || self.idle.lock().expect("no code can panic under this lock");
            let spare = idle().pop();
            let mut workspace = spare.unwrap_or_else(|| self.workspace());
            for (margin, text) in margins.iter_mut().zip(texts) {
                *margin = self.margin(text, &mut workspace);
            }
            idle().push(workspace);
        });
        margins
    }

    fn workspace(&self) -> Workspace {
        let memory = |family: &Vocabulary| {
            (Counter::default(), Summer::new(self.settings.weighting, family.terms.len()))
        };
        let families = self.vocabularies.iter().map(memory).collect();
        Workspace { post: Document::default(), families }
    }

    fn margin(&self, text: &str, Workspace { post, families }: &mut Workspace) -> f32 {
        self.normalizer.normalize_into(text, post);
        let weighting = self.settings.weighting;
        let (mut margin, mut product, mut mass) = (self.bias, 0.0, 0.0);
        for (family, (counter, summer)) in self.vocabularies.iter().zip(families) {
            counter.read(&family.selection, post, &self.lexicon, &family.terms);
            let sums = summer.product_and_mass(counter.found(), &self.columns[family.columns()]);
            (product, mass) = (product + sums[0], mass + sums[1]);
            if self.settings.scale_by_family {
                margin += product * weighting.scale(mass);
                (product, mass) = (0.0, 0.0);
            }
        }
        margin + product * weighting.scale(mass)
    }
}
