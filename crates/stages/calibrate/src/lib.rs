//! The calibrate stage: a model gets new probabilities and thresholds, from posts of your choice.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bronca_artifact::{Artifact, CORPUS, Split};
use bronca_calibration::{Calibration, Threshold};
use bronca_device::DeviceFlag;
use bronca_model::{Adjustments, Model, open_trained};
use bronca_stage::{Console, Corpus, ModelOut};

/// Fits a model's probabilities and thresholds again, on a corpus's test rows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca calibrate model corpus.parquet --precision 0.8 --out calibrated")]
pub struct Args {
    /// A model folder, ready or ready-large
    model: PathBuf,

    /// A corpus from ingest, with the model's labels and with test rows that it did not learn from
    corpus: PathBuf,

    #[command(flatten)]
    adjustments: Adjustments,

    /// Markdown for the model's card, such as the credits for its data
    #[arg(long, value_name = "FILE")]
    about: Option<PathBuf>,

    #[command(flatten)]
    device: DeviceFlag,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { model, corpus, adjustments, about, device, out }: Args) -> Result<()> {
    let calibrated = out.claim([&model, &corpus].into_iter().chain(&about))?;
    let (mut trained, artifact) = (open_trained(&model)?, Artifact::open_as(&corpus, CORPUS)?);
    let (name, task) = (corpus.display(), &trained.origin.task);
    ensure!(
        artifact.origin().task == *task,
        "{name} has other labels than the model: ingest it with {}",
        task.heads().join(",")
    );
    let posts = Corpus::load(&artifact)?;
    let tested = posts.roles.labelled(Split::Test);
    ensure!(!tested.rows.is_empty(), "{name} has no labelled test row: ingest it with --test");
    if let Some(path) = &about {
        let unreadable = || format!("cannot read {}", path.display());
        trained.origin.about = Some(std::fs::read_to_string(path).with_context(unreadable)?);
    }

    let console = Console::default();
    let scorer = Model::open(&model, device.choice, &console)?;
    let margins = scorer.post_margins(&posts.texts_of(&tested.rows), &console)?;
    let calibration = Calibration::fit(margins, tested.labels, Threshold::HalfBestF1)?;
    trained.calibration = adjustments.apply(calibration)?;
    trained.origin = trained.origin.with_input("calibration", artifact.checksum());
    Ok(trained.save_if_useful(calibrated, out.force, &console)?)
}
