use std::fmt;

use bronca_artifact::{ArtifactError, ModelWriter, Owner, RECIPE_FILE};
use toml::Table;

use crate::TrialLog;

pub const LOG_FILE: &str = "trials.parquet";

#[derive(Debug)]
pub struct Outcome {
    /// The given recipe, with the winner's values and without `[search]`.
    pub recipe: Table,
    /// The winner's F1. It is optimistic, since the winner was chosen for it.
    pub score: f64,
    pub log: TrialLog,
    /// How many trials came from a checkpoint.
    pub resumed: usize,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { score, log, resumed, .. } = self;
        let failed = log.trials.iter().filter(|trial| trial.score.is_err()).count();
        let ending = if log.out_of_time { ", stopped by search.seconds" } else { "" };
        write!(
            formatter,
            "{} trials ({resumed} resumed, {failed} failed){ending}\n\
             the best trial's F1 is {score:.4}, which is optimistic: \
             `bronca evaluate` tests on unseen rows",
            log.trials.len()
        )
    }
}

/// Adds a search's log and its winner to the model that was trained by that.
pub fn with_outcome(
    mut model: ModelWriter,
    outcome: Option<&Outcome>,
) -> Result<ModelWriter, ArtifactError> {
    if let Some(Outcome { log, recipe, .. }) = outcome {
        model.add(Owner::Model, log)?;
        model.add_text(RECIPE_FILE, &recipe.to_string())?;
    }
    Ok(model)
}
