//! The train-svm stage: features become a linear model.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{Labelled, MemberKind};
use bronca_stage_featurize::Features;
use bronca_stage_normalize::normalizer_of;
use bronca_svm::Settings;
use bronca_trainer::Trainer;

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
    trainer: Trainer,
}

pub fn run(Args { features, trainer }: Args) -> Result<()> {
    let (recipe, mut model) = trainer.begin(&[&features])?;
    let settings: Settings = recipe.section(STAGE)?;
    let Features { artifact, featurizer, training, mut counts } = Features::read(&features)?;
    let normalizer = normalizer_of(&artifact)?;
    let (synthetic, origin) = trainer.synthetic_rows(&recipe, &artifact, STAGE)?;

    let Labelled { labels, groups, .. } = training;
    let extra = bronca_primer::add_rows(&settings, &normalizer, &featurizer, &mut counts);
    let weighed_for = |rows: &[usize]| featurizer.reweigh(&counts, &labels, rows);
    let (svm, calibration) = bronca_svm::fit(
        &settings,
        &weighed_for,
        &labels,
        &groups,
        &synthetic,
        &extra,
        trainer.seed.value,
    )
    .with_context(|| format!("cannot train on {}", features.display()))?;

    let member = model.add_member(MemberKind::Svm);
    model.add(member, &normalizer)?;
    model.add(member, &featurizer)?;
    model.add(member, &svm)?;
    Ok(bronca_trainer::finish(
        model,
        &calibration,
        &labels,
        &origin.with_settings(STAGE, &settings),
    )?)
}
