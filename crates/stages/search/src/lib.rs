//! The search stage: finds a recipe's best settings by cross-validation.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{FolderLock, Labelled, RECIPE_FILE, Sealed, Split, write_file};
use bronca_search::{LOG_FILE, Search};
use bronca_stage::{Console, Corpus, Seed, Source, StageRecipe, TestRows, protect_inputs};
use bronca_task::LabelledPosts;

const STAGE: &str = "search";

/// Searches the recipe's space on the training rows; an interrupted search goes on from its log
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca search corpus.parquet --recipe unam-2019 --out search")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    seed: Seed,

    /// The folder for the log, trials.parquet, and the winner, recipe.toml
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Args { source, recipe, seed, out }: Args) -> Result<()> {
    let (winner_path, log_path) = (out.join(RECIPE_FILE), out.join(LOG_FILE));
    for path in [&winner_path, &log_path] {
        protect_inputs(path, source.paths().chain([recipe.path()]))?;
    }
    let recipe = recipe.load()?;
    let search = Search::new(recipe.sections())?.with_context(|| {
        format!("recipe {} has no search, or has it off: add a [search.space]", recipe.name())
    })?;
    let corpus = Corpus::ingest(&source, &TestRows::default(), seed.value)?;
    let Labelled { rows, labels, groups } = &corpus.roles.labelled(Split::Train);
    let posts = LabelledPosts { texts: &corpus.texts_of(rows), labels, groups };

    let _lock = FolderLock::acquire(&out)?;
    let origin = corpus.origin(STAGE).with_settings(STAGE, recipe.sections()).with_seed(seed.value);
    let console = Console::resumable(&out.join("unfinished"), &origin);
    let outcome = search
        .run(posts, seed.value, &console)
        .with_context(|| format!("cannot search on {}", source.name()))?;

    Sealed::state(&log_path, &origin, &outcome.log)?.commit()?;
    write_file(&winner_path, outcome.recipe.to_string().as_bytes())?;
    console.discard_checkpoints();
    Ok(())
}
