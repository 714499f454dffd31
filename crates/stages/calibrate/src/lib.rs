//! The calibrate stage: a model gets new probabilities and thresholds, from posts of your choice.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bronca_artifact::{Artifact, Split};
use bronca_calibration::{Calibration, Threshold};
use bronca_device::DeviceFlag;
use bronca_model::{Adjustments, Model, open_trained};
use bronca_stage::{Console, Corpus, ModelOut};

/// Fits a model's probabilities again on a corpus's test rows, and stores the thresholds that you choose
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca calibrate model corpus.parquet --precision 0.8 --out calibrated")]
pub struct Args {
    /// A model folder, ready or ready-large
    model: PathBuf,

    /// A corpus from ingest, with the model's labels and with test rows that it did not learn from
    /// [default: the model keeps its own held-out posts]
    corpus: Option<PathBuf>,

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
    let calibrated = out.claim([&model].into_iter().chain(&corpus).chain(&about))?;
    let (mut trained, console) = (open_trained(&model)?, Console::default());
    if let Some(path) = &about {
        let unreadable = || format!("cannot read {}", path.display());
        trained.origin.about = Some(std::fs::read_to_string(path).with_context(unreadable)?);
    }
    if let Some(path) = &corpus {
        let corpus = bronca_edited::corpus(path, &console)?;
        let scorer = Model::open(&model, device.choice, &console)?;
        trained.calibration = fit_on_test_rows(&scorer, &corpus, &console)?;
        trained.origin = trained.origin.with_input("calibration", corpus.checksum());
    }
    trained.calibration = adjustments.apply(trained.calibration)?;
    Ok(trained.save_if_useful(calibrated, out.force, &console)?)
}

fn fit_on_test_rows(model: &Model, corpus: &Artifact, console: &Console) -> Result<Calibration> {
    let (name, labels) = (corpus.path().display(), model.task().heads().join(","));
    ensure!(
        corpus.origin().task == *model.task(),
        "{name} has other labels than the model: ingest it with {labels}"
    );
    let posts = Corpus::load(corpus)?;
    let tested = posts.roles.labelled(Split::Test);
    ensure!(!tested.rows.is_empty(), "{name} has no labelled test row: ingest it with --test");
    let margins = model.post_margins(&posts.texts_of(&tested.rows), console)?;
    Ok(Calibration::fit(margins, tested.labels, Threshold::HalfBestF1)?)
}
