//! The embed stage: words get vectors.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{Artifact, NORMALIZED, Roles, Split, VectorFile};
use bronca_stage::{Console, Seed, StageRecipe, WordSources, note, protect_inputs};
use bronca_task::LabelledPosts;
use bronca_text::Normalizer;
use bronca_vectors::{Settings, WordVectors, read_file, train_on_posts};

const STAGE: &str = "embed";

/// Loads word vectors, or trains them on the training rows and any unlabelled posts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca embed normalized.parquet --recipe galileo-2020-gru \
    --unlabelled tweets.txt --out vectors.parquet")]
pub struct Args {
    /// A corpus from normalize
    normalized: PathBuf,

    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    sources: WordSources,

    #[command(flatten)]
    seed: Seed,

    /// The vectors to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Args { normalized, recipe, sources, seed, out }: Args) -> Result<()> {
    protect_inputs(&out, sources.paths().chain([&normalized, recipe.path()]))?;
    let settings: Settings = recipe.load()?.section(STAGE)?;
    let corpus = Artifact::open_as(&normalized, NORMALIZED)?;
    let vectors = match &sources.vectors {
        Some(path) => read_file(path)?,
        None => train(&settings, &corpus, &sources.read_unlabelled()?, seed.value)
            .with_context(|| format!("cannot train word vectors on {}", normalized.display()))?,
    };

    let origin = corpus.origin_of(STAGE).with_settings(STAGE, &settings);
    let origin = sources.add_to(origin.with_seed(seed.value))?;
    VectorFile::seal(&out, &origin, vectors.layout(), vectors.rows())?.commit()?;
    note(format!("{} vectors of words and subwords", vectors.rows().len()));
    Ok(())
}

fn train(
    settings: &Settings,
    corpus: &Artifact,
    unlabelled: &[String],
    seed: u64,
) -> Result<WordVectors> {
    let (roles, texts) = (Roles::read(corpus)?, corpus.column::<String>("text")?);
    let text = |row: usize| texts[row].as_str();
    let others = roles.unlabelled().map(text).chain(unlabelled.iter().map(String::as_str));
    let tests = Vec::from_iter(roles.rows(Split::Test).map(text));
    let others = bronca_split::unlike(others.collect(), |text| text, &tests);

    let training = roles.labelled(Split::Train);
    let texts = &Vec::from_iter(training.rows.iter().copied().map(text));
    let posts = LabelledPosts { texts, labels: &training.labels, groups: &training.groups };
    let normalizer = corpus.rebuild("normalize", Normalizer::new)?;
    Ok(train_on_posts(settings, &normalizer, posts, &others, seed, &Console::default())?)
}
