//! The train-encoder stage: a pretrained encoder is fine-tuned.

mod watch;

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{Labelled, MemberKind, ModelWriter, Savepoint, Split};
use bronca_encoder::{Checkpoint, Extras, Fitted, Pretrained, Rows, Settings};
use bronca_stage::{Seed, StageRecipe, protect_inputs, resume};
use bronca_stage_normalize::{Normalized, normalizer_of};

pub use watch::{FoldWatch, fetch};

const STAGE: &str = "train-encoder";

/// Fine-tunes a BERT-family encoder on the CPU; an interrupted run goes on from its last fold
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bronca train-encoder normalized.parquet --recipe encoder --out model"
)]
pub struct Args {
    /// A corpus from normalize
    normalized: PathBuf,

    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    seed: Seed,

    /// The model folder to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

pub fn run(Args { normalized, recipe, seed, out }: Args) -> Result<()> {
    protect_inputs(&out, [&normalized, recipe.path()])?;
    let settings: Settings = recipe.load()?.section(STAGE)?;
    settings.check()?;
    let mut model = ModelWriter::create(&out)?;
    let corpus = Normalized::read(&normalized)?;
    let normalizer = normalizer_of(&corpus.artifact)?;
    let origin =
        corpus.artifact.origin_of(STAGE).with_seed(seed.value).with_settings(STAGE, &settings);
    let pretrained = Pretrained::load(&fetch(&settings.model)?)?;

    let Labelled { rows, labels, groups } = corpus.roles.labelled(Split::Train);
    let texts: Vec<&str> = rows.iter().map(|&row| corpus.documents[row].text()).collect();
    let extras = &Extras::built_in(&normalizer);
    let savepoint = Savepoint::beside(&out, &origin);
    let Fitted { encoder, calibration, log } = bronca_encoder::fit(
        &settings,
        &pretrained,
        Rows { texts: &texts, labels: &labels, groups: &groups, extras },
        seed.value,
        resume(&savepoint),
        &mut FoldWatch::new(&savepoint),
    )
    .with_context(|| format!("cannot train on {}", normalized.display()))?;

    let member = model.add_member(MemberKind::Encoder);
    model.add(member, &normalizer)?;
    encoder.save(&mut model, member)?;
    model.add(member, &log)?;
    bronca_card::finish(model, &calibration, &labels, &origin)?;
    savepoint.discard::<Checkpoint>();
    Ok(())
}
