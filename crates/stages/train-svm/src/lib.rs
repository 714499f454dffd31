//! The train-svm stage: features become a linear model.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{Artifact, COUNTS, Labelled, Roles, Split, vocabulary_beside};
use bronca_features::Featurizer;
use bronca_member::Trained;
use bronca_prepared::{FurtherFeatures, prepare, takes_built_in_posts};
use bronca_primer::ExtraPosts;
use bronca_resample::Synthetics;
use bronca_stage::{Console, ModelOut, Seed, SyntheticFile, TokensRecipe};
use bronca_svm::{Counted, Settings};
use bronca_table::{Counts, Stored};
use bronca_text::{Document, Normalizer};

const STAGE: &str = "train-svm";

/// Trains a linear SVM on the training rows, and calibrates it out of fold
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bronca train-svm features.parquet --recipe ngram-svm --out model"
)]
pub struct Args {
    /// Features from featurize, with their vocabulary beside them, or your edit of them
    features: PathBuf,

    #[command(flatten)]
    synthetic: SyntheticFile,

    #[command(flatten)]
    recipe: TokensRecipe,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { features, synthetic, recipe, seed, out }: Args) -> Result<()> {
    let inputs = recipe.paths().chain(synthetic.path.as_deref()).chain([features.as_path()]);
    let (model, console) = (out.claim(inputs)?, Console::default());
    let recipe = recipe.load()?;
    let (mut settings, featurize): (Settings, _) =
        (recipe.section(STAGE)?, recipe.section("featurize")?);

    let artifact = bronca_edited::features(&features, &recipe, &featurize, &console)?;
    let training = &Roles::read(&artifact)?.labelled(Split::Train);
    let cannot_train = || format!("cannot train on {}", features.display());
    let (featurizer, counts) = match artifact.is_edited() {
        true => count_again(&artifact, training, &featurize).with_context(cannot_train)?,
        false => read_counts(&artifact, training)?,
    };
    let (further, further_rows) = FurtherFeatures::fit(&artifact, training)?;
    let normalizer = artifact.rebuild("normalize", Normalizer::new)?;
    let (Synthetics(synthetic), origin) =
        &bronca_edited::synthetic(synthetic.for_recipe(&recipe)?, &artifact, STAGE)?;
    if !takes_built_in_posts(&artifact, settings.primer + settings.counterexamples, &console) {
        (settings.primer, settings.counterexamples) = (0.0, 0.0);
    }

    let Labelled { labels, groups, .. } = training;
    let taught = &ExtraPosts::none(labels.task());
    let counted =
        Counted { normalizer: &normalizer, featurizer, counts, labels, groups, synthetic, taught };
    let (classifier, calibration, weights) =
        counted.train(&further_rows, &settings, seed.value, &console).with_context(cannot_train)?;

    let mut origin = origin.clone().with_seed(seed.value).with_settings(STAGE, &settings);
    let fitted = classifier.into_fitted(normalizer, calibration);
    let fitted = prepare(fitted, &artifact, further.with_weights(&weights), &mut origin);
    Ok(Trained::of(fitted, labels, origin).save_if_useful(model, out.force, &console)?)
}

fn read_counts(features: &Artifact, training: &Labelled) -> Result<(Featurizer, Counts)> {
    let vocabulary = Artifact::open_as(&vocabulary_beside(features.path()), Featurizer::KIND)?;
    features.require_made_from(&vocabulary)?;
    let featurizer: Featurizer = vocabulary.load()?;
    let counts: Counts = features.features(COUNTS, &training.rows)?;
    if counts.width() != featurizer.width() {
        return Err(features.damaged("its width is not its vocabulary's").into());
    }
    Ok((featurizer, counts))
}

/// The old vocabulary may have seen rows that are now dropped, or are now test rows.
fn count_again(
    edited: &Artifact,
    training: &Labelled,
    settings: &bronca_features::Settings,
) -> Result<(Featurizer, Counts)> {
    let documents = edited.rows(&Document::COLUMNS, Document::from_columns)?;
    Ok(Featurizer::fit(settings, &training.pick(&documents), &training.labels, &training.groups)?)
}
