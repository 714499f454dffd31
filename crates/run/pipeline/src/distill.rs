//! A linear student learns from the labelled posts and from a teacher's scores of others.

use bronca_artifact::Origin;
use bronca_member::{Trained, Training};
use bronca_primer::ExtraPosts;
use bronca_recipe::{Branch, Recipe};
use bronca_svm::Sections;
use bronca_task::Labels;
use serde::{Deserialize, Serialize};

use crate::{PipelineError, Plan};

/// A recipe's `[distill]` section.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DistillSettings {
    /// Recipes, by name or by a path from this one's folder.
    pub teacher: String,
    pub student: String,
    /// What a post that the teacher scored counts for, beside a labelled one.
    pub weight: f64,
}

pub struct Student {
    pub settings: DistillSettings,
    pub recipe: Recipe,
    sections: Box<Sections>,
}

impl Student {
    pub fn new(settings: DistillSettings, plan: Plan) -> Result<Self, PipelineError> {
        if !(settings.weight > 0.0 && settings.weight <= 100.0) {
            return Err(PipelineError::TaughtWeight(settings.weight));
        }
        if plan.recipe.branch() != Branch::Sparse || plan.searches() {
            return Err(PipelineError::Student(plan.recipe.name().to_owned()));
        }
        Ok(Self { settings, sections: Box::new(Sections::of(&plan.recipe)?), recipe: plan.recipe })
    }

    pub fn record_settings(&self, origin: Origin) -> Origin {
        self.sections.record(origin).with_settings("distill", &self.settings)
    }

    /// `scored` has the teacher's probabilities for each unlabelled post. Those that duplicate a
    /// labelled post are left out, as they would tell the calibration's folds their labels.
    pub fn fit(
        &self,
        training: Training,
        scored: &Labels,
        origin: Origin,
    ) -> Result<Trained, PipelineError> {
        let Training { posts, unlabelled, .. } = training;
        let rows = Vec::from_iter(unlabelled.iter().enumerate());
        let (rows, texts): (Vec<_>, Vec<_>) =
            bronca_split::unlike(rows, |(_, text)| text, posts.texts)
                .into_iter()
                .map(|(row, &text)| (row, text.to_owned()))
                .unzip();
        if rows.is_empty() {
            return Err(PipelineError::NothingToTeach);
        }
        let weights = vec![self.settings.weight; rows.len()];
        let taught = ExtraPosts { texts, labels: scored.select(&rows), weights };
        let fitted = self.sections.fit_member(training, &taught)?;
        Ok(Trained::of(fitted, posts.labels, self.record_settings(origin)))
    }
}
