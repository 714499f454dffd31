//! The train-svm stage: features become a linear model.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{Artifact, COUNTS, FEATURES, Labelled, Roles, Split, vocabulary_beside};
use bronca_features::Featurizer;
use bronca_member::Trained;
use bronca_primer::ExtraPosts;
use bronca_resample::Synthetics;
use bronca_stage::{Console, ModelOut, Seed, StageRecipe, SyntheticFile};
use bronca_svm::{Counted, Settings};
use bronca_table::Stored;
use bronca_text::Normalizer;

const STAGE: &str = "train-svm";

/// Trains a linear SVM on the training rows, and calibrates it out of fold
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bronca train-svm features.parquet --recipe ngram-svm --out model"
)]
pub struct Args {
    /// Features from featurize, with their vocabulary beside them
    features: PathBuf,

    #[command(flatten)]
    synthetic: SyntheticFile,

    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { features, synthetic, recipe, seed, out }: Args) -> Result<()> {
    let model =
        out.claim(synthetic.path.as_deref().into_iter().chain([&features, recipe.path()]))?;
    let recipe = recipe.load()?;
    let settings: Settings = recipe.section(STAGE)?;

    let artifact = Artifact::open_as(&features, FEATURES)?;
    let vocabulary = Artifact::open_as(&vocabulary_beside(&features), Featurizer::KIND)?;
    artifact.require_made_from(&vocabulary)?;
    let featurizer: Featurizer = vocabulary.load()?;
    let Labelled { rows, labels, groups } = &Roles::read(&artifact)?.labelled(Split::Train);
    let counts = artifact.features(COUNTS, rows)?;
    if counts.width() != featurizer.width() {
        return Err(artifact.damaged("its width is not its vocabulary's").into());
    }
    let normalizer = artifact.rebuild("normalize", Normalizer::new)?;
    let (Synthetics(synthetic), origin) = &synthetic.read(&recipe, &artifact, STAGE)?;

    let (console, taught) = (Console::default(), &ExtraPosts::none(labels.task()));
    let counted =
        Counted { normalizer: &normalizer, featurizer, counts, labels, groups, synthetic, taught };
    let (classifier, calibration) = counted
        .train(&settings, seed.value, &console)
        .with_context(|| format!("cannot train on {}", features.display()))?;

    let origin = origin.clone().with_seed(seed.value).with_settings(STAGE, &settings);
    let trained = Trained::of(classifier.into_fitted(normalizer, calibration), labels, origin);
    Ok(trained.save_if_useful(model, out.force, &console)?)
}
