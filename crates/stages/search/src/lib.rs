//! The search stage: finds a recipe's best settings by cross-validation.

mod watch;

use std::path::PathBuf;

use anyhow::{Context, Result};
use bronca_artifact::{FolderLock, Origin, RECIPE_FILE, Savepoint, Sealed, Split, write_file};
use bronca_search::{Search, TrialLog};
use bronca_stage::{Seed, StageRecipe, protect_inputs};
use bronca_stage_ingest::{Corpus, Source};

pub use watch::{note_outcome, watch_trials};

const STAGE: &str = "search";
pub const LOG_FILE: &str = "trials.parquet";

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
    let corpus = Corpus::load_or_ingest(&source)?;
    let training = corpus.roles.labelled(Split::Train);
    let texts = corpus.texts_of(&training.rows);

    let _lock = FolderLock::acquire(&out)?;
    let origin = Origin { sample: source.sample, ..Origin::new(STAGE) }
        .with_settings(STAGE, recipe.sections())
        .with_input("posts", &corpus.fingerprint())
        .with_seed(seed.value);
    let savepoint = Savepoint::beside(&out.join("unfinished"), &origin);
    let rows =
        bronca_search::Corpus { texts: &texts, labels: &training.labels, groups: &training.groups };
    let earlier: Option<TrialLog> = savepoint.load();
    let outcome = search
        .run(&rows, seed.value, earlier.as_ref(), &mut watch_trials(|log| savepoint.save(log)))
        .with_context(|| format!("cannot search on {}", source.name()))?;

    Sealed::state(&log_path, &origin, &outcome.log)?.commit()?;
    write_file(&winner_path, outcome.recipe.to_string().as_bytes())?;
    savepoint.discard::<TrialLog>();
    note_outcome(&outcome);
    Ok(())
}
