//! A linear student learns from the labelled posts and from a teacher's scores of others.

use bronca_artifact::Origin;
use bronca_recipe::Recipe;
use bronca_search::Corpus;
use bronca_svm::Extra;
use bronca_text::Normalizer;
use serde::{Deserialize, Serialize};

use crate::sparse::{Lesson, Sparse};
use crate::{Design, PipelineError, Plan, Stages, Steps, Trained};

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
    stages: Box<Stages>,
}

impl Student {
    pub fn new(settings: DistillSettings, plan: Plan) -> Result<Self, PipelineError> {
        if !(settings.weight > 0.0 && settings.weight <= 100.0) {
            return Err(PipelineError::LessonWeight(settings.weight));
        }
        match plan.design {
            Design::Classifier(stages)
                if stages.search.is_none() && matches!(stages.steps, Steps::Sparse { .. }) =>
            {
                Ok(Self { settings, recipe: plan.recipe, stages })
            }
            _ => Err(PipelineError::Student(plan.recipe.name().to_owned())),
        }
    }

    pub fn add_to(&self, origin: Origin) -> Origin {
        self.stages.add_to(origin).with_settings("distill", &self.settings)
    }

    /// `scored` holds texts with the teacher's probabilities. Those that duplicate a labelled post
    /// are left out, as they would tell the calibration's folds their labels.
    pub fn fit(
        &self,
        Corpus { texts, labels, groups }: &Corpus,
        scored: Vec<(&str, f64)>,
        seed: u64,
    ) -> Result<Trained, PipelineError> {
        bronca_split::require_both_classes(labels, 1)?;
        let Stages { normalize, balance, steps: Steps::Sparse { featurize, train }, .. } =
            &*self.stages
        else {
            unreachable!("`new` takes only an SVM");
        };
        let (others, probabilities): (Vec<_>, Vec<_>) =
            bronca_split::unlike(scored, |(text, _)| text, texts).into_iter().unzip();
        if others.is_empty() {
            return Err(PipelineError::NothingToTeach);
        }
        let normalizer = Normalizer::new(normalize.clone())?;
        let lesson = |(post, probability): (_, f64)| {
            let extra = |label| {
                let share = if label { probability } else { 1.0 - probability };
                Extra { label, weight: self.settings.weight * share }
            };
            Lesson { post, likelier: extra(probability >= 0.5), rarer: extra(probability < 0.5) }
        };
        let lessons = normalizer.normalize_all(&others).into_iter().zip(probabilities).map(lesson);
        let lessons: Vec<_> = lessons.collect();

        let svm = Sparse { normalizer: &normalizer, featurize, balance, train };
        let (classifier, calibration) =
            svm.fit(&normalizer.normalize_all(texts), labels, groups, &lessons, seed)?;
        let trained = Trained::of(&self.stages, normalizer, classifier, calibration, labels);
        Ok(Trained { settings: self.add_to(Origin::default()), ..trained })
    }
}
