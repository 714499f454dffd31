//! Several models become the members of one.

use bronca_artifact::Origin;
use bronca_calibration::Threshold;
use bronca_member::Trained;
use bronca_recipe::Recipe;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::PipelineError;

/// A recipe's `[stack]` section.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StackSettings {
    /// Recipes, by name or by a path from this one's folder.
    pub members: Vec<String>,
    #[serde(default)]
    pub threshold: Threshold,
}

impl StackSettings {
    pub fn of(recipe: &Recipe) -> Result<Self, PipelineError> {
        let settings: Self = recipe.section("stack")?;
        if settings.members.is_empty() {
            return Err(PipelineError::NoMembers(recipe.name().to_owned()));
        }
        Ok(settings)
    }

    /// Records these settings in `origin`, with those that each member's origin holds.
    pub(crate) fn record<'a>(
        &self,
        origin: Origin,
        members: impl IntoIterator<Item = &'a Origin>,
    ) -> Origin {
        let members: Vec<_> = members.into_iter().map(|member| &member.settings).collect();
        origin.with_settings("stack", self).with_settings("member", &members)
    }

    /// Weighs and calibrates models of one corpus on their held-out margins.
    pub fn stack(&self, parts: Vec<Trained>, origin: Origin) -> Result<Trained, PipelineError> {
        let calibrations = Vec::from_iter(parts.iter().map(|part| &part.calibration));
        let (part_weights, calibration) = bronca_calibration::stack(&calibrations, self.threshold)?;
        let origin = match origin.learned {
            Some(_) => origin,
            None => origin.with_labels(calibration.labels()),
        };
        let origin = self.record(origin, parts.iter().map(|part| &part.origin));

        let (mut members, mut weights) = (Vec::new(), Vec::new());
        for (part, part_weight) in parts.into_iter().zip(part_weights.rows()) {
            members.extend(part.members);
            weights.extend(part.weights * part_weight);
        }
        let weights = Array2::from_shape_vec((members.len(), origin.task.width()), weights);
        Ok(Trained { members, weights: weights.expect("a row for each"), calibration, origin })
    }
}
