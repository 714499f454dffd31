//! The flags of every command that writes a model.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bronca_artifact::{Artifact, ModelWriter, Origin};
use bronca_recipe::Recipe;
use bronca_table::Stored;

use crate::protect_inputs;

#[derive(clap::Args)]
pub struct ModelOut {
    /// The model folder to write; an earlier model there is replaced
    #[arg(long = "out", id = "out", value_name = "MODEL")]
    pub path: PathBuf,

    /// Writes the model even if it is no better than chance on its held-out posts
    #[arg(long)]
    pub force: bool,
}

impl ModelOut {
    /// Call this before training, so that a bad output is refused before the work is done.
    pub fn claim<P: AsRef<Path>>(
        &self,
        inputs: impl IntoIterator<Item = P>,
    ) -> Result<ModelWriter> {
        protect_inputs(&self.path, inputs)?;
        Ok(ModelWriter::create(&self.path)?)
    }
}

#[derive(clap::Args)]
pub struct SyntheticFile {
    /// Synthetic rows from balance, for a recipe that balances
    #[arg(long = "synthetic", id = "synthetic", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl SyntheticFile {
    /// The synthetic rows for `input`, and the origin of a model that `stage` trains on both.
    pub fn read<T: Stored + Default>(
        &self,
        recipe: &Recipe,
        input: &Artifact,
        stage: &str,
    ) -> Result<(T, Origin)> {
        let Some(path) = &self.path else {
            ensure!(
                !recipe.balances(),
                "recipe {} balances its classes: run balance and pass --synthetic, \
                 or --set balance.method=none",
                recipe.name()
            );
            return Ok((T::default(), input.origin_of(stage)));
        };
        let artifact = Artifact::open_as(path, T::KIND)?;
        artifact.require_made_from(input)?;
        Ok((artifact.load()?, artifact.origin_of(stage)))
    }
}
