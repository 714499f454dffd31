//! The balance stage: synthetic rows even out the classes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bronca_artifact::{Origin, Roles, Sealed, Split, VectorFile, WEIGHTS};
use bronca_recipe::Recipe;
use bronca_resample::{Settings, Synthetic, Synthetics};
use bronca_stage::{Console, Seed, TokensRecipe, note, protect_inputs};
use bronca_text::Document;
use bronca_vectors::Layout;

const STAGE: &str = "balance";

/// Plans SMOTE's or plain oversampling's rows: two training rows and a weight for each
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca balance normalized.parquet --vectors vectors.parquet \
    --recipe galileo-2020-gru --out synthetic.parquet")]
pub struct Args {
    /// Features from featurize or, with --vectors, a corpus from normalize
    input: PathBuf,

    /// Vectors from embed; neighbours are then found among mean word vectors
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,

    #[command(flatten)]
    recipe: TokensRecipe,

    #[command(flatten)]
    seed: Seed,

    /// The synthetic rows to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Args { input, vectors, recipe, seed, out }: Args) -> Result<()> {
    protect_inputs(&out, recipe.paths().chain(vectors.as_deref()).chain([input.as_path()]))?;
    let recipe = recipe.load()?;
    let settings: Settings = recipe.section(STAGE)?;
    let planned = match &vectors {
        Some(vectors) => among_sequences(&recipe, &settings, &input, vectors, seed.value),
        None => among_features(&recipe, &settings, &input, seed.value),
    };
    let (synthetic, origin) =
        planned.with_context(|| format!("cannot balance {}", input.display()))?;

    let count = synthetic.len();
    let origin = origin.with_settings(STAGE, &settings).with_seed(seed.value);
    Sealed::state(&out, &origin, &Synthetics(synthetic))?.commit()?;
    note(format!("{count} synthetic rows"));
    Ok(())
}

fn among_features(
    recipe: &Recipe,
    settings: &Settings,
    path: &Path,
    seed: u64,
) -> Result<(Vec<Synthetic>, Origin)> {
    let console = Console::default();
    let artifact = bronca_edited::weights(path, recipe, &console)?;
    let training = Roles::read(&artifact)?.labelled(Split::Train);
    let features = artifact.features(WEIGHTS, &training.rows)?;
    let synthetic = bronca_resample::sparse(settings, &features, &training.labels, seed, &console)?;
    Ok((synthetic, artifact.origin_of(STAGE)))
}

fn among_sequences(
    recipe: &Recipe,
    settings: &Settings,
    normalized: &Path,
    vectors: &Path,
    seed: u64,
) -> Result<(Vec<Synthetic>, Origin)> {
    let console = Console::default();
    let corpus = bronca_edited::normalized(normalized, recipe, &console)?;
    let embed: bronca_vectors::Settings = recipe.section("embed")?;
    let layout = |dimensions, words: &[&str]| embed.layout_of(dimensions, words);
    let vectors = VectorFile::<Layout>::new(bronca_edited::vectors(vectors, &corpus, layout)?)?;

    let training = Roles::read(&corpus)?.labelled(Split::Train);
    let documents = corpus.rows(&Document::COLUMNS, Document::from_columns)?;
    let texts = training.pick(&documents).into_iter().map(Document::tokens);
    let means = vectors.layout().encode(texts, |key| vectors.row(key))?.means();
    let synthetic = bronca_resample::dense(settings, &means, &training.labels, seed, &console)?;
    Ok((synthetic, vectors.artifact().origin_of(STAGE)))
}
