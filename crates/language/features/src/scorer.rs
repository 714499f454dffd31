use std::mem::replace;
use std::sync::{Arc, Mutex};

use bronca_task::Margins;
use bronca_text::{Document, Normalizer};
use rayon::prelude::*;

use crate::counter::Counter;
use crate::sums::Summer;
use crate::vocabulary::Vocabulary;
use crate::{Featurizer, Lexicon, Settings};

/// Posts that a thread takes at a time.
const CHUNK: usize = 128;
/// A post of more bytes is scored alone, so that a thread holds only one large document.
const LONG_POST: usize = 4096;
/// The lanes of a column: a head and the mass, or seven heads and the mass in half a cache line.
const NARROW: usize = 2;
const WIDE: usize = 8;

/// Goes from raw text to a linear model's margins, with no feature vector in between.
pub struct LinearScorer {
    normalizer: Normalizer,
    settings: Settings,
    lexicon: Lexicon,
    vocabularies: Arc<[Vocabulary]>,
    /// For as many heads as fit its lanes, each bank has a column for every term.
    banks: Vec<Vec<f32>>,
    biases: Vec<f32>,
    /// Kept between calls, for their caches. There is one for each thread that was at work.
    idle: Mutex<Vec<Workspace>>,
}

struct Workspace {
    posts: Vec<Document>,
    families: Vec<(Counter, Summer)>,
}

impl LinearScorer {
    /// Each head has a weight for each of the featurizer's columns, or this panics, and a bias.
    pub fn new(normalizer: Normalizer, featurizer: &Featurizer, heads: &[(&[f32], f32)]) -> Self {
        let lanes = if heads.len() == 1 { NARROW } else { WIDE };
        let bank = |heads: &[(&[f32], f32)]| {
            let mut bank = vec![0.0; featurizer.width() * lanes];
            for (term, column) in bank.chunks_exact_mut(lanes).enumerate() {
                let term_weight = featurizer.weights[term];
                for (lane, (weights, _)) in column.iter_mut().zip(heads) {
                    *lane = term_weight * weights[term];
                }
                column[lanes - 1] = featurizer.settings.weighting.mass(term_weight);
            }
            bank
        };
        Self {
            normalizer,
            settings: featurizer.settings.clone(),
            lexicon: featurizer.lexicon.clone(),
            vocabularies: featurizer.vocabularies.clone(),
            banks: heads.chunks(lanes - 1).map(bank).collect(),
            biases: heads.iter().map(|&(_, bias)| bias).collect(),
            idle: Mutex::default(),
        }
    }

    pub fn normalizer(&self) -> &Normalizer {
        &self.normalizer
    }

    /// `w . x + b` for each text and head, whatever its batch and the number of threads.
    pub fn margins(&self, texts: &[&str]) -> Margins {
        let heads = self.biases.len();
        let score = if heads == 1 { Self::score::<NARROW> } else { Self::score::<WIDE> };
        let mut margins = self.biases.repeat(texts.len());
        let chunks = margins.par_chunks_mut(CHUNK * heads).zip(texts.par_chunks(CHUNK));
        chunks.for_each(|(margins, texts)| {
            let idle = || self.idle.lock().expect("no code can panic under this lock");
            let spare = idle().pop();
            let mut workspace = spare.unwrap_or_else(|| self.workspace());
            let mut rest = margins;
            for texts in texts.chunk_by(|a, b| a.len().max(b.len()) <= LONG_POST) {
                let margins =
                    rest.split_off_mut(..texts.len() * heads).expect("a row for each text");
                score(self, texts, &mut workspace, margins);
            }
            idle().push(workspace);
        });
        Margins::from_shape_vec((texts.len(), heads), margins).expect("a row for each text")
    }

    fn workspace(&self) -> Workspace {
        let memory = |family: &Vocabulary| {
            (Counter::default(), Summer::new(self.settings.weighting, family.terms.len()))
        };
        let families = self.vocabularies.iter().map(memory).collect();
        Workspace { posts: Vec::new(), families }
    }

    /// Adds `w . x` to each post's margins. The terms are found once, for all heads. Each step takes
    /// all the posts in turn, which keeps its tables in the processor's cache.
    fn score<const LANES: usize>(
        &self,
        texts: &[&str],
        workspace: &mut Workspace,
        margins: &mut [f32],
    ) {
        let Workspace { posts, families } = workspace;
        posts.resize_with(posts.len().max(texts.len()), Document::default);
        for (text, post) in texts.iter().zip(posts.iter_mut()) {
            self.normalizer.normalize_into(text, post);
        }
        let mut sums = vec![[0.0; LANES]; texts.len() * self.banks.len()];
        for (at, (family, (counter, summer))) in self.vocabularies.iter().zip(families).enumerate()
        {
            let ends_group = self.settings.scale_by_family || at + 1 == self.vocabularies.len();
            let rows = margins.chunks_mut(self.biases.len()).zip(sums.chunks_mut(self.banks.len()));
            for (post, (margins, sums)) in posts.iter().zip(rows) {
                counter.read(&family.selection, post, &self.lexicon, &family.terms);
                let banks = self.banks.iter().zip(margins.chunks_mut(LANES - 1)).zip(sums);
                for ((bank, margins), sums) in banks {
                    let columns = &bank.as_chunks::<LANES>().0[family.columns()];
                    let own = summer.products_and_mass(counter.found(), columns);
                    *sums = std::array::from_fn(|lane| sums[lane] + own[lane]);
                    if ends_group {
                        self.add_scaled(replace(sums, [0.0; LANES]), margins);
                    }
                }
            }
        }
    }

    #[inline]
    fn add_scaled<const LANES: usize>(&self, sums: [f32; LANES], margins: &mut [f32]) {
        let scale = self.settings.weighting.scale(sums[LANES - 1]);
        margins.iter_mut().zip(sums).for_each(|(margin, sum)| *margin += sum * scale);
    }
}
