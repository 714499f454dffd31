//! The stack stage: models become the members of one.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bronca_artifact::{CORPUS, ModelFolder, ModelWriter, Origin, Owner};
use bronca_calibration::Calibration;
use bronca_pipeline::StackSettings;
use bronca_stage::{StageRecipe, protect_inputs};

/// Combines models of one corpus into one, weighted and calibrated on their out-of-fold margins
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca stack encoder/model fast/model small-rnn/model --recipe best --out model")]
pub struct Args {
    /// A model for each of the recipe's members, in its order
    #[arg(required = true)]
    models: Vec<PathBuf>,

    #[command(flatten)]
    recipe: StageRecipe,

    /// The model folder to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

pub fn run(Args { models, recipe, out }: Args) -> Result<()> {
    protect_inputs(&out, models.iter().map(PathBuf::as_path).chain([recipe.path()]))?;
    let settings = StackSettings::of(&recipe.load()?)?;
    let members = settings.members.join(", ");
    ensure!(models.len() == settings.members.len(), "give one model for each of {members}");
    let mut stacked = ModelWriter::create(&out)?;

    let folders = models.iter().map(|model| ModelFolder::open(model));
    let folders = folders.collect::<Result<Vec<_>, _>>()?;
    let Origin { inputs, seed, sample, .. } = folders[0].origin();
    let mut origin = Origin { seed: *seed, sample: *sample, ..Origin::new("stack") };
    for (folder, path) in folders.iter().zip(&models) {
        let own = &folder.origin().inputs;
        ensure!(
            [CORPUS, "posts"].iter().all(|&kind| own.get(kind) == inputs.get(kind)),
            "{} was not trained on the corpus of {}: train it again",
            path.display(),
            models[0].display()
        );
        origin.inputs.extend(own.clone());
    }

    let calibrations = folders.iter().map(|folder| folder.load(Owner::Model));
    let calibrations = calibrations.collect::<Result<Vec<Calibration>, _>>()?;
    let (weights, calibration) =
        bronca_calibration::stack(&Vec::from_iter(&calibrations), settings.threshold)?;
    for (folder, weight) in folders.iter().zip(weights) {
        stacked.add_members_of(folder, weight)?;
    }
    let origin = settings.add_to(origin, folders.iter().map(|folder| folder.origin().clone()));
    Ok(bronca_card::finish(stacked, &calibration, calibration.held_out().0, &origin)?)
}
