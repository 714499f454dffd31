//! The train-rnn stage: sequences become a recurrent model.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{Artifact, NORMALIZED, Roles, Split, VECTORS};
use bronca_device::DeviceFlag;
use bronca_member::Trained;
use bronca_resample::Synthetics;
use bronca_rnn::{Device, EncodedPosts, Settings, Vectors};
use bronca_stage::{Console, ModelOut, Seed, StageRecipe, SyntheticFile};
use bronca_text::{Document, Normalizer};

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
    synthetic: SyntheticFile,

    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    device: DeviceFlag,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { normalized, vectors, synthetic, recipe, seed, device, out }: Args) -> Result<()> {
    let inputs = [&normalized, &vectors, recipe.path()];
    let model = out.claim(inputs.into_iter().chain(synthetic.path.as_deref()))?;
    let recipe = recipe.load()?;
    let settings: Settings = recipe.section(STAGE)?;
    let device = Device::select_for(device.choice, &Console::default())?;

    let corpus = Artifact::open_as(&normalized, NORMALIZED)?;
    let vectors = Artifact::open_as(&vectors, VECTORS)?;
    vectors.require_made_from(&corpus)?;
    let normalizer = corpus.rebuild("normalize", Normalizer::new)?;
    let (Synthetics(synthetic), origin) = synthetic.read(&recipe, &vectors, STAGE)?;
    let origin = origin.with_settings(STAGE, &settings).with_seed(seed.value);

    let training = Roles::read(&corpus)?.labelled(Split::Train);
    let documents = corpus.rows(&Document::COLUMNS, Document::from_columns)?;
    let vectors = Vectors::open(vectors)?;
    let posts = EncodedPosts {
        sequences: &vectors.encode(training.pick(&documents))?,
        labels: &training.labels,
        groups: &training.groups,
        synthetic: &synthetic,
    };
    let console = Console::resumable(&out.path, &origin);
    let network = bronca_rnn::fit(&settings, posts, &device, seed.value, &console)
        .with_context(|| format!("cannot train on {}", normalized.display()))?;

    let trained = Trained::of(network.into_member(normalizer, vectors), &training.labels, origin);
    trained.save_if_useful(model, out.force, &console)?;
    console.discard_checkpoints();
    Ok(())
}
