//! The train-rnn stage: sequences become a recurrent model.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{Roles, Split};
use bronca_device::DeviceFlag;
use bronca_member::Trained;
use bronca_prepared::{FurtherFeatures, prepare};
use bronca_resample::Synthetics;
use bronca_rnn::{Device, EncodedPosts, Settings, Vectors};
use bronca_stage::{Console, ModelOut, Seed, SyntheticFile, TokensRecipe};
use bronca_text::{Document, Normalizer};

const STAGE: &str = "train-rnn";

/// Trains a BiLSTM beside a BiGRU or a CNN; an interrupted run goes on from its last epoch
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bronca train-rnn normalized.parquet --vectors vectors.parquet \
    --synthetic synthetic.parquet --recipe galileo-2020-gru --out model"
)]
pub struct Args {
    /// A corpus from normalize, or your edit of one
    normalized: PathBuf,

    /// Its vectors from embed, or any Parquet table with the columns word and vector
    #[arg(long, value_name = "FILE")]
    vectors: PathBuf,

    #[command(flatten)]
    synthetic: SyntheticFile,

    #[command(flatten)]
    recipe: TokensRecipe,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    device: DeviceFlag,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { normalized, vectors, synthetic, recipe, seed, device, out }: Args) -> Result<()> {
    let inputs = recipe.paths().chain([&normalized, &vectors].map(PathBuf::as_path));
    let model = out.claim(inputs.chain(synthetic.path.as_deref()))?;
    let recipe = recipe.load()?;
    let settings: Settings = recipe.section(STAGE)?;
    let device = Device::select_for(device.choice, &Console::default())?;

    let corpus = bronca_edited::normalized(&normalized, &recipe, &Console::default())?;
    let further = FurtherFeatures::unread(&corpus, &Console::default());
    let embed: bronca_vectors::Settings = recipe.section("embed")?;
    let layout = |dimensions, words: &[&str]| embed.layout_of(dimensions, words);
    let vectors = bronca_edited::vectors(&vectors, &corpus, layout)?;
    let normalizer = corpus.rebuild("normalize", Normalizer::new)?;
    let (Synthetics(synthetic), origin) =
        bronca_edited::synthetic(synthetic.for_recipe(&recipe)?, &vectors, STAGE)?;
    let mut origin = origin.with_settings(STAGE, &settings).with_seed(seed.value);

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

    let fitted = prepare(network.into_member(normalizer, vectors), &corpus, further, &mut origin);
    Trained::of(fitted, &training.labels, origin).save_if_useful(model, out.force, &console)?;
    console.discard_checkpoints();
    Ok(())
}
