//! The train-rnn stage: sequences become a recurrent model.

mod device;
mod watch;

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{Labelled, MemberKind, Savepoint, Split};
use bronca_rnn::{Checkpoint, Settings};
use bronca_stage_embed::Embedded;
use bronca_stage_normalize::normalizer_of;
use bronca_trainer::Trainer;

pub use device::DeviceFlag;
pub use watch::EpochWatch;

const STAGE: &str = "train-rnn";

/// Trains a BiLSTM beside a BiGRU or a CNN; an interrupted run goes on from its last epoch
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bronca train-rnn normalized.parquet --vectors vectors.parquet \
    --synthetic synthetic.parquet --recipe galileo-2020-gru --out model"
)]
pub struct Args {
    /// A corpus from normalize
    normalized: PathBuf,

    /// Its vectors from embed
    #[arg(long, value_name = "FILE")]
    vectors: PathBuf,

    #[command(flatten)]
    trainer: Trainer,

    #[command(flatten)]
    device: DeviceFlag,
}

pub fn run(Args { normalized, vectors, trainer, device }: Args) -> Result<()> {
    let (recipe, mut model) = trainer.begin(&[&normalized, &vectors])?;
    let settings: Settings = recipe.section(STAGE)?;
    let device = device.select(true)?;
    let embedded = Embedded::read(&normalized, &vectors)?;
    let normalizer = normalizer_of(&embedded.corpus.artifact)?;
    let (synthetic, origin) =
        trainer.synthetic_rows(&recipe, embedded.vectors.artifact(), STAGE)?;
    let origin = origin.with_settings(STAGE, &settings);

    let Labelled { rows, labels, groups } = embedded.corpus.roles.labelled(Split::Train);
    let sequences = embedded.sequences(&rows)?;
    let savepoint =
        Savepoint::beside(&trainer.out, &origin.clone().with_input("device", &device.describe()));
    let mut watch = EpochWatch::new(&savepoint);
    let (network, calibration, log) = bronca_rnn::fit(
        &settings,
        &sequences,
        &labels,
        &groups,
        &synthetic,
        &device,
        trainer.seed.value,
        bronca_stage::resume(&savepoint),
        &mut watch,
    )
    .with_context(|| format!("cannot train on {}", normalized.display()))?;

    let member = model.add_member(MemberKind::Rnn);
    model.add(member, &normalizer)?;
    model.add_copy(member, embedded.vectors.artifact())?;
    model.add(member, &network)?;
    model.add(member, &log)?;
    bronca_trainer::finish(model, &calibration, &labels, &origin)?;
    savepoint.discard::<Checkpoint>();
    Ok(())
}
