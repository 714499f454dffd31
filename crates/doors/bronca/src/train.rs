use anyhow::Result;
use bronca_artifact::Split;
use bronca_stage::{ModelOut, TestRows, note};

use crate::fitting::FitFlags;

/// Trains a model on the labelled posts of one file or more, but never on rows marked test or excluded; an interrupted run goes on where it stopped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca train train.txt --labels labels.txt --out model")]
pub struct Args {
    #[arg(long, value_name = "NAME|FILE", default_value = bronca_recipe::DEFAULT)]
    #[arg(help = bronca_stage::recipe_help())]
    recipe: String,

    #[command(flatten)]
    flags: FitFlags,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { recipe, flags, out }: Args) -> Result<()> {
    let model = out.claim(flags.paths().chain([recipe.as_ref()]))?;
    let plans = flags.plans(&[recipe])?;
    let materials = flags.read("train", &plans, &TestRows::default())?;

    let corpus = &materials.corpus;
    let rows = corpus.roles.labelled(Split::Train);
    let tests = corpus.texts_of(&Vec::from_iter(corpus.roles.rows(Split::Test)));
    materials.fit(&plans[0], &rows, &tests, &out.path, |trained, search, console| {
        let model = bronca_search::with_outcome(model, search.as_ref())?;
        Ok(trained.save_if_useful(model, out.force, console)?)
    })?;

    let (posts, unlabelled) = (rows.rows.len(), corpus.roles.unlabelled().count());
    let counts = rows.labels.task().heads().iter().zip(rows.labels.counts(0..posts));
    let counts =
        Vec::from_iter(counts.map(|(head, [_, members])| format!("{members} of them {head}")));
    note(format!(
        "wrote {}: {}, trained on {posts} posts, {}; left out {unlabelled} unlabelled posts and {} \
         marked test or excluded",
        out.path.display(),
        plans[0].recipe.name(),
        counts.join(", "),
        corpus.texts.len() - posts - unlabelled,
    ));
    Ok(())
}
