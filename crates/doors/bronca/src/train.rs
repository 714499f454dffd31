use std::path::PathBuf;

use anyhow::Result;
use bronca_artifact::{ModelWriter, Split};
use bronca_stage::{note, protect_inputs};
use bronca_stage_ingest::TestRows;

use crate::fitting::FitFlags;

/// Trains a model on all the labelled posts of a file; an interrupted run goes on where it stopped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca train train.txt --labels labels.txt --out model")]
pub struct Args {
    #[arg(long, value_name = "NAME|FILE", default_value = bronca_recipe::DEFAULT)]
    #[arg(help = bronca_stage::recipe_help())]
    recipe: String,

    #[command(flatten)]
    flags: FitFlags,

    /// The model folder to write; an earlier model there is replaced
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

pub fn run(Args { recipe, flags, out }: Args) -> Result<()> {
    protect_inputs(&out, flags.paths().chain([recipe.as_ref()]))?;
    let plans = flags.plans(&[recipe])?;
    let model = ModelWriter::create(&out)?;
    let materials = flags.read("train", &plans, &TestRows::default())?;

    let rows = materials.corpus.roles.labelled(Split::Train);
    materials.fit(&plans[0], &rows, &[], &out, |trained| {
        Ok(trained.save(model, materials.origin.clone())?)
    })?;

    let aggressive = rows.labels.iter().filter(|&&label| label).count();
    let (recipe, posts, out) = (plans[0].recipe.name(), rows.rows.len(), out.display());
    note(format!(
        "wrote {out}: {recipe}, trained on {posts} posts, {aggressive} of them aggressive"
    ));
    Ok(())
}
