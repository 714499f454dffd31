//! One classifier's stages, in memory.

use std::sync::Arc;

use bronca_encoder::{Extras, Fitted, Pretrained};
use bronca_model::Vectors;
use bronca_recipe::Recipe;
use bronca_search::{Corpus, Outcome};
use bronca_text::{Document, Normalizer};

use crate::sparse::Sparse;
use crate::{Classifier, Observers, PipelineError, Stages, Steps, Trained, Training};

pub fn fit(
    recipe: &Recipe,
    stages: &Stages,
    training: Training,
    watch: Observers,
) -> Result<Trained, PipelineError> {
    let Training { texts, labels, groups, seed, .. } = training;
    bronca_split::require_both_classes(labels, 1)?;
    let searched = stages.search.as_ref().map(|search| {
        let corpus = Corpus { texts, labels, groups };
        search.run(&corpus, seed, watch.earlier_trials.as_ref(), watch.trials)
    });
    let search: Option<Outcome> = searched.transpose()?;
    let sections = search.as_ref().map_or(recipe.sections(), |outcome| &outcome.recipe);
    let plan = Stages::of(&Recipe::new(recipe.name(), sections.clone())?)?;

    let normalizer = Normalizer::new(plan.normalize.clone())?;
    let documents = normalizer.normalize_all(texts);
    let (classifier, calibration) = match &plan.steps {
        Steps::Sparse { featurize, train } => {
            let svm = Sparse { normalizer: &normalizer, featurize, balance: &plan.balance, train };
            svm.fit(&documents, labels, groups, &[], seed)?
        }
        Steps::Encoder { train } => {
            train.check()?;
            let pretrained = Pretrained::load(&(watch.fetch)(&train.model)?)?;
            let texts: Vec<&str> = documents.iter().map(Document::text).collect();
            let extras = &Extras::built_in(&normalizer);
            let rows = bronca_encoder::Rows { texts: &texts, labels, groups, extras };
            let (resume, observer) = (watch.earlier_folds, watch.folds);
            let Fitted { encoder, calibration, log } =
                bronca_encoder::fit(train, &pretrained, rows, seed, resume, observer)?;
            (Classifier::Encoder { encoder: Box::new(encoder), log }, calibration)
        }
        Steps::Sequence { embed, train } => {
            let vectors = match training.vectors {
                Some(given) => Arc::clone(given),
                None => {
                    let others = normalizer.normalize_all(training.unlabelled);
                    let all = documents.iter().chain(&others);
                    let sentences: Vec<Vec<&str>> =
                        all.map(|post| post.tokens().collect()).collect();
                    Arc::new(bronca_vectors::train(embed, &sentences, seed, watch.vectors)?)
                }
            };
            let sequences = Vectors::InMemory(Arc::clone(&vectors)).encode(&documents)?;
            let synthetic =
                bronca_resample::dense(&plan.balance, &sequences.means(), labels, seed)?;
            let (network, calibration, log) = bronca_rnn::fit(
                train,
                &sequences,
                labels,
                groups,
                &synthetic,
                training.device,
                seed,
                watch.checkpoint,
                watch.epochs,
            )?;
            (Classifier::Rnn { vectors, network, log }, calibration)
        }
    };
    Ok(Trained { search, ..Trained::of(&plan, normalizer, classifier, calibration, labels) })
}
