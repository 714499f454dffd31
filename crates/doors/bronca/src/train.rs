use std::path::PathBuf;

use anyhow::Result;
use bronca_artifact::Split;
use bronca_pipeline::{Adapted, Start};
use bronca_stage::{Console, ModelOut, Seed, TestRows, note};
use bronca_task::Task;
use clap::builder::ArgPredicate;

use crate::fitting::{FitFlags, FitRows};

/// With fewer labelled posts than this, a model gains from starting as a ready one.
const SMALL_CORPUS: usize = 2000;

/// Trains a model on the labelled posts of one file or more, but never on rows marked test or excluded; an interrupted run goes on where it stopped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca train train.txt --labels labels.txt --out model\n  \
    bronca train mine.csv --from ready --out model")]
pub struct Args {
    #[arg(long, value_name = "NAME|FILE", default_value = bronca_recipe::DEFAULT)]
    #[arg(help = bronca_stage::recipe_help())]
    #[arg(default_value_if("from", ArgPredicate::IsPresent, bronca_recipe::ADAPTING))]
    recipe: String,

    /// Adapts this model (a folder, ready or ready-large) to your labels, by adding an SVM of the
    /// recipe `adapt`. Labels that the corpus lacks stay as they are
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,

    #[command(flatten)]
    flags: FitFlags,

    #[command(flatten)]
    seed: Seed,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { recipe, from, mut flags, seed, out }: Args) -> Result<()> {
    let model = out.claim(flags.paths().chain([recipe.as_ref()]).chain(from.as_deref()))?;
    let plans = flags.plans(&[recipe], &[])?;
    let start = from.as_deref().map(Start::open).transpose()?;
    if let Some(start) = &start {
        flags.source.set_task(start.task())?;
    }
    let materials =
        flags.read("train", &[&plans[0]], &TestRows::default(), seed.value, |_| Ok(()))?;

    let corpus = &materials.corpus;
    let rows = corpus.roles.labelled(Split::Train);
    let (posts, task) = (rows.rows.len(), rows.labels.task());
    if let Some(start) = start {
        let Adapted { trained, changes } = materials.adapt(start, &plans[0], &rows)?;
        trained.save_if_useful(model, out.force, &Console::default())?;
        changes.iter().for_each(note);
    } else {
        let is_own = !flags.source.sample && *task == Task::default();
        if is_own && posts < SMALL_CORPUS {
            note(
                "with so few labels, adding --from ready usually gives a better model of aggression",
            );
        }
        let tests = corpus.texts_of(&Vec::from_iter(corpus.roles.rows(Split::Test)));
        let fitted = FitRows { rows: &rows, tests: &tests, shared: None };
        materials.fit(&plans[0], fitted, &out.path, |trained, search, console| {
            let model = bronca_search::with_outcome(model, search.as_ref())?;
            Ok(trained.save_if_useful(model, out.force, console)?)
        })?;
    }

    let unlabelled = corpus.roles.unlabelled().count();
    let counts = task.heads().iter().zip(rows.labels.counts(0..posts));
    let counts = counts.filter(|&(_, sides)| sides != [0, 0]);
    let counts =
        Vec::from_iter(counts.map(|(head, [_, members])| format!("{members} of them {head}")));
    let name =
        from.map_or(plans[0].recipe.name().to_owned(), |it| format!("{} adapted", it.display()));
    note(format!(
        "wrote {}: {name}, trained on {posts} posts, {}; left out {unlabelled} unlabelled posts and {} \
         marked test or excluded",
        out.path.display(),
        counts.join(", "),
        corpus.texts.len() - posts - unlabelled,
    ));
    Ok(())
}
