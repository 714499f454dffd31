//! Several models become the members of one.

use bronca_artifact::Origin;
use bronca_calibration::{Calibration, Threshold};
use bronca_member::{Shortcut, Trained};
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
    /// How much each member's log-odds count. With none, that is fitted on the held-out rows.
    #[serde(default)]
    pub shares: Vec<f64>,
    /// Above 0, the last member alone scores the posts that it finds plainly calm. At most this
    /// share of each label's held-out posts is among those.
    #[serde(default)]
    pub shortcut: f64,
}

impl StackSettings {
    pub fn of(recipe: &Recipe) -> Result<Self, PipelineError> {
        let settings: Self = recipe.section("stack")?;
        if settings.members.is_empty() {
            return Err(PipelineError::NoMembers(recipe.name().to_owned()));
        }
        if !(0.0..=0.5).contains(&settings.shortcut) {
            return Err(PipelineError::ShortcutShare(settings.shortcut));
        }
        let Self { members, shares, .. } = &settings;
        let are_shares = shares.iter().all(|share| *share > 0.0 && *share <= 1.0);
        if !shares.is_empty() && (shares.len() != members.len() || !are_shares) {
            return Err(PipelineError::Shares(members.len()));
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
        let (part_weights, calibration) = match self.shares.is_empty() {
            true => bronca_calibration::stack(&calibrations, self.threshold)?,
            false => bronca_calibration::mix(&calibrations, &self.shares, self.threshold)?,
        };
        let shortcut = self.fit_shortcut(&parts, &calibration)?;
        let Origin { task, learned, .. } = parts[0].origin.clone();
        let origin = Origin { task, learned, ..origin };
        let origin = self.record(origin, parts.iter().map(|part| &part.origin));

        let (mut members, mut weights) = (Vec::new(), Vec::new());
        for (part, part_weight) in parts.into_iter().zip(part_weights.rows()) {
            members.extend(part.members);
            weights.extend(part.weights * part_weight);
        }
        let weights = Array2::from_shape_vec((members.len(), origin.task.width()), weights);
        let weights = weights.expect("a row for each");
        Ok(Trained { members, weights, shortcut, calibration, origin })
    }

    fn fit_shortcut(
        &self,
        parts: &[Trained],
        stacked: &Calibration,
    ) -> Result<Option<Shortcut>, PipelineError> {
        if self.shortcut == 0.0 {
            return Ok(None);
        }
        let are_single = parts.iter().all(|part| part.weights.column(0).to_vec() == [1.0]);
        if parts.len() < 2 || !are_single || stacked.task().is_classes() {
            return Err(PipelineError::NoShortcut);
        }
        let margins = Vec::from_iter(parts.iter().map(|part| part.calibration.margins()));
        Ok(Some(Shortcut::fit(&margins, stacked, self.shortcut)?))
    }
}
