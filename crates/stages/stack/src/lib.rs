//! The stack stage: models become the members of one.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bronca_artifact::{CORPUS, Origin};
use bronca_model::open_trained;
use bronca_pipeline::StackSettings;
use bronca_stage::{Console, ModelOut, StageRecipe};

/// Combines models of one corpus into one, weighted and calibrated on their out-of-fold margins
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca stack encoder/model fast/model --recipe best --out model")]
pub struct Args {
    /// A model for each of the recipe's members, in its order
    #[arg(required = true)]
    models: Vec<PathBuf>,

    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { models, recipe, out }: Args) -> Result<()> {
    let stacked = out.claim(models.iter().map(PathBuf::as_path).chain([recipe.path()]))?;
    let settings = StackSettings::of(&recipe.load()?)?;
    let members = settings.members.join(", ");
    ensure!(models.len() == settings.members.len(), "give one model for each of {members}");

    let parts = models.iter().map(|model| open_trained(model)).collect::<Result<Vec<_>, _>>()?;
    let first = &parts[0].origin;
    let mut origin =
        Origin { stage: "stack".into(), settings: Default::default(), ..first.clone() };
    for (part, path) in parts.iter().zip(&models) {
        let own = &part.origin.inputs;
        // The corpus that counts is the one of the held-out rows.
        let is_recalibrated = own.contains_key("calibration");
        let kinds: &[&str] = if is_recalibrated { &["calibration"] } else { &[CORPUS, "posts"] };
        let is_same_corpus =
            match part.origin.edits.tables.is_empty() && first.edits.tables.is_empty() {
                false if !is_recalibrated => bronca_edited::have_same_rows(&part.origin, first),
                _ => kinds.iter().all(|&kind| own.get(kind) == first.inputs.get(kind)),
            };
        ensure!(
            is_same_corpus,
            "{} was not trained or calibrated on the corpus of {}: train it again",
            path.display(),
            models[0].display()
        );
        origin.inputs.extend(own.clone());
        origin.edits.tables.extend(part.origin.edits.tables.clone());
        origin.edits.needs.extend(part.origin.edits.needs.clone());
    }
    Ok(settings.stack(parts, origin)?.save_if_useful(stacked, out.force, &Console::default())?)
}
