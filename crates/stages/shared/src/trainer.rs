//! The flags of every command that writes a model.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bronca_artifact::ModelWriter;
use bronca_recipe::Recipe;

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
    /// The file, which a recipe that balances cannot do without.
    pub fn for_recipe(&self, recipe: &Recipe) -> Result<Option<&Path>> {
        ensure!(
            self.path.is_some() || !recipe.balances(),
            "recipe {} balances its classes: run balance and pass --synthetic, \
             or --set balance.method=none",
            recipe.name()
        );
        Ok(self.path.as_deref())
    }
}
