//! From normalised posts to an SVM. The stage, the pipeline and the search all come through here.

use bronca_artifact::Origin;
use bronca_calibration::Calibration;
use bronca_features::{FeatureError, Featurizer, Posts};
use bronca_primer::{ExtraPosts, Numbered, is_relevant};
use bronca_recipe::{Recipe, RecipeError};
use bronca_resample::{Method, Synthetic};
use bronca_table::{Counts, RowSource, SparseRows};
use bronca_task::{Labels, Margins, Observer};
use bronca_text::{Document, Normalizer};

use crate::joined::Widened;
use crate::{LinearError, Problem, Settings, Svm};

/// The settings of the stages that lead to an SVM.
pub struct Sections {
    pub normalize: bronca_text::Settings,
    pub featurize: bronca_features::Settings,
    pub balance: bronca_resample::Settings,
    pub train: Settings,
}

/// Goes from normalised posts to margins.
pub struct LinearClassifier {
    pub featurizer: Featurizer,
    pub svm: Svm,
}

/// What `featurize` and `balance` make of the training rows.
pub struct Counted<'a> {
    pub normalizer: &'a Normalizer,
    pub featurizer: Featurizer,
    /// Unweighted, so that each fold can weigh them anew. The taught posts' rows come last.
    pub counts: Counts,
    pub labels: &'a Labels,
    pub groups: &'a [u32],
    pub synthetic: &'a [Synthetic],
    /// Posts that a teacher scored. They shape the vocabulary, and are never held out.
    pub taught: &'a ExtraPosts,
}

impl Sections {
    pub fn of(recipe: &Recipe) -> Result<Self, RecipeError> {
        Ok(Self {
            normalize: recipe.section("normalize")?,
            featurize: recipe.section("featurize")?,
            balance: recipe.section("balance")?,
            train: recipe.section("train-svm")?,
        })
    }

    pub fn record(&self, origin: Origin) -> Origin {
        origin
            .with_settings("normalize", &self.normalize)
            .with_settings("featurize", &self.featurize)
            .with_settings("balance", &self.balance)
            .with_settings("train-svm", &self.train)
    }

    /// Featurizes, balances and trains.
    pub fn fit<'a>(
        &self,
        normalizer: &'a Normalizer,
        (posts, labels, groups): (impl Into<Posts<'a>>, &Labels, &[u32]),
        taught: &'a ExtraPosts,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<(LinearClassifier, Calibration), LinearError> {
        let counts = self.count(normalizer, (posts.into(), labels, groups), taught)?;
        self.fit_counts(normalizer, (counts, labels, groups), taught, seed, observer)
    }

    pub(crate) fn count<'a>(
        &self,
        normalizer: &'a Normalizer,
        (posts, labels, groups): (Posts<'a>, &Labels, &[u32]),
        taught: &'a ExtraPosts,
    ) -> Result<(Featurizer, Counts), FeatureError> {
        let all_posts = posts.and_texts(normalizer, &taught.texts);
        let first_free = groups.iter().max().map_or(0, |last| last + 1);
        let taught_groups = bronca_split::groups(&taught.texts).into_iter();
        let all_groups = groups.iter().copied().chain(taught_groups.map(|it| first_free + it));
        let (all_labels, all_groups) = (joined(labels, taught), Vec::from_iter(all_groups));
        Featurizer::fit(&self.featurize, all_posts, &all_labels, &all_groups)
    }

    pub(crate) fn fit_counts(
        &self,
        normalizer: &Normalizer,
        ((featurizer, counts), labels, groups): ((Featurizer, Counts), &Labels, &[u32]),
        taught: &ExtraPosts,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<(LinearClassifier, Calibration), LinearError> {
        let synthetic = match self.balance.method {
            Method::None => Vec::new(),
            _ => {
                let real = featurizer.weigh(&counts.select(&Vec::from_iter(0..labels.len())));
                bronca_resample::sparse(&self.balance, &real, labels, seed, observer)?
            }
        };
        let synthetic = &synthetic;
        let counted = Counted { normalizer, featurizer, counts, labels, groups, synthetic, taught };
        let (classifier, calibration, _) =
            counted.train(&SparseRows::new(0), &self.train, seed, observer)?;
        Ok((classifier, calibration))
    }
}

impl Counted<'_> {
    /// `further` holds any other features of the corpus's rows, which are scaled already. Each
    /// head's weights for those are returned apart.
    pub fn train(
        self,
        further: &SparseRows,
        settings: &Settings,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<(LinearClassifier, Calibration, Vec<Vec<f32>>), LinearError> {
        let Self { normalizer, featurizer, mut counts, labels, groups, synthetic, taught } = self;
        let (all_labels, taught_rows) = (joined(labels, taught), labels.len()..counts.len());

        // These add no term, and move no term's weight.
        let mut built_in = settings.built_in_posts(labels.task());
        let added = featurizer.count(&Vec::from_iter(&normalizer.normalize_all(&built_in.texts)));
        let known = Numbered { terms: &|row| added.row(row).columns, labels: &built_in.labels };
        let own = Numbered { terms: &|row| counts.row(row).columns, labels };
        if settings.primer > 0.0 && !is_relevant(known, own, observer) {
            built_in = ExtraPosts::none(labels.task());
        } else {
            counts.append(added);
        }

        let weighed_for = |rows: &[usize]| -> Box<dyn RowSource> {
            let rows = Vec::from_iter(rows.iter().copied().chain(taught_rows.clone()));
            Box::new(Widened {
                left: featurizer.reweigh(&counts, &all_labels, &rows),
                right: further,
            })
        };
        let problem = Problem {
            weighed_for: &weighed_for,
            labels,
            groups,
            synthetic,
            extra: &joined(&taught.labels, &built_in),
            extra_weights: &[taught.weights.as_slice(), &built_in.weights].concat(),
        };
        let (mut svm, calibration) = crate::fit(settings, &problem, seed, observer)?;
        let of_further = svm.planes.iter_mut().map(|it| it.weights.split_off(featurizer.width()));
        let of_further = of_further.collect();
        Ok((LinearClassifier { featurizer, svm }, calibration, of_further))
    }
}

impl LinearClassifier {
    pub fn margins(&self, posts: &[&Document]) -> Margins {
        let features = self.featurizer.weigh(&self.featurizer.count(posts));
        self.svm.margins(&features, &Vec::from_iter(0..posts.len()))
    }
}

fn joined(labels: &Labels, extra: &ExtraPosts) -> Labels {
    let mut all = labels.clone();
    all.append(&extra.labels);
    all
}
