//! The flags and inputs that train-svm and train-rnn share.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bronca_artifact::{Artifact, ModelWriter, Origin};
use bronca_recipe::Recipe;
use bronca_resample::{Method, Settings, Synthetic, Synthetics};
use bronca_stage::{Seed, StageRecipe, protect_inputs};
use bronca_table::Stored;

pub use bronca_card::finish;

#[derive(clap::Args)]
pub struct Trainer {
    /// Synthetic rows from balance, for a recipe that balances
    #[arg(long, value_name = "FILE")]
    synthetic: Option<PathBuf>,

    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    pub seed: Seed,

    /// The model folder to write
    #[arg(long, value_name = "MODEL")]
    pub out: PathBuf,
}

impl Trainer {
    /// Loads the recipe and claims the output, so that neither fails after the training.
    pub fn begin(&self, inputs: &[&Path]) -> Result<(Recipe, ModelWriter)> {
        let own = self.synthetic.as_deref().into_iter().chain([self.recipe.path()]);
        protect_inputs(&self.out, own.chain(inputs.iter().copied()))?;
        Ok((self.recipe.load()?, ModelWriter::create(&self.out)?))
    }

    /// The synthetic rows for `input`, and the origin of a model that `stage` trains on both.
    pub fn synthetic_rows(
        &self,
        recipe: &Recipe,
        input: &Artifact,
        stage: &str,
    ) -> Result<(Vec<Synthetic>, Origin)> {
        let Some(path) = &self.synthetic else {
            ensure!(
                recipe.section::<Settings>("balance")?.method == Method::None,
                "recipe {} balances its classes: run balance and pass --synthetic, \
                 or --set balance.method=none",
                recipe.name()
            );
            return Ok((Vec::new(), input.origin_of(stage).with_seed(self.seed.value)));
        };
        let artifact = Artifact::open_as(path, Synthetics::KIND)?;
        artifact.require_made_from(input)?;
        let Synthetics(rows) = artifact.load()?;
        Ok((rows, artifact.origin_of(stage).with_seed(self.seed.value)))
    }
}
