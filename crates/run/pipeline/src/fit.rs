//! A plan's steps, in memory.

use bronca_artifact::{ModelWriter, Origin};
use bronca_member::{Kind, Trained, Training};
use bronca_model::{Model, open_trained};
use bronca_recipe::{Branch, Recipe};
use bronca_search::{Outcome, Search};
use bronca_task::{Failure, Labels};

use crate::{Part, PipelineError, Plan, StackSettings, Steps, Student};

const TAUGHT_AT_ONCE: usize = 1024;
const MODEL: &str = "model";

/// Trains a model, whose origin is `origin` with the settings that it was trained by. Also returns
/// the outcome of the search, if the plan's own recipe has one.
pub fn fit(
    plan: &Plan,
    training: Training,
    origin: &Origin,
) -> Result<(Trained, Option<Outcome>), PipelineError> {
    plan.require_unlabelled(!training.unlabelled.is_empty())?;
    bronca_split::require_each_class(training.posts.labels, 1)?;
    bronca_model::require_device(training.device)?;
    let mut steps = InMemory { training, origin, part_begun: Vec::new(), outcome: None };
    Ok((plan.walk(&mut steps)?, steps.outcome))
}

struct InMemory<'a> {
    training: Training<'a>,
    origin: &'a Origin,
    part_begun: Vec<String>,
    outcome: Option<Outcome>,
}

impl InMemory<'_> {
    /// Tells the observer of each inner part, once.
    fn begin(&mut self, Part { path, .. }: Part) {
        if path.len() > 1 && self.part_begun != path {
            self.part_begun = path.iter().map(|&name| name.to_owned()).collect();
            self.training.observer.begin(&path[1..].join("."));
        }
    }
}

impl Steps for InMemory<'_> {
    type Model = Trained;
    type Error = PipelineError;

    fn search(&mut self, part: Part, search: &Search) -> Result<Recipe, PipelineError> {
        self.begin(part);
        let Training { posts, seed, observer, .. } = self.training;
        let outcome = search.run(posts, seed, observer)?;
        let winner = Recipe::new(part.recipe.name(), outcome.recipe.clone())?;
        self.outcome = Some(outcome).filter(|_| part.path.len() == 1);
        Ok(winner)
    }

    fn classifier(&mut self, part: Part, kind: &Kind) -> Result<Trained, PipelineError> {
        self.begin(part);
        let origin = (kind.record_settings)(part.recipe, self.origin.clone())?;
        let training = self.training;
        let fit = || -> Result<_, PipelineError> {
            Ok(Trained::of((kind.fit)(part.recipe, training)?, training.posts.labels, origin))
        };
        // Another system may have this very member. An SVM is as quickly trained as saved.
        let Some(shared) = training.shared.filter(|_| part.recipe.branch() != Branch::Sparse)
        else {
            return fit();
        };
        let saved = training.once(part.recipe.sections(), || {
            let folder = tempfile::tempdir_in(shared.folder()).map_err(Failure::from)?;
            fit()?.save(ModelWriter::create(&folder.path().join(MODEL))?)?;
            Ok::<_, PipelineError>(folder)
        })?;
        Ok(open_trained(&saved.path().join(MODEL))?)
    }

    fn stack(
        &mut self,
        _: Part,
        settings: &StackSettings,
        members: Vec<Trained>,
    ) -> Result<Trained, PipelineError> {
        settings.stack(members, self.origin.clone())
    }

    fn distill(
        &mut self,
        _: Part,
        (_, teacher): (&Plan, Trained),
        student: &Student,
    ) -> Result<Trained, PipelineError> {
        let Training { unlabelled, device, observer, .. } = self.training;
        let teacher = Model::of(teacher, device, observer)?;
        let mut taught = Labels::new(teacher.task());
        for batch in unlabelled.chunks(TAUGHT_AT_ONCE) {
            taught.append(&teacher.score(batch)?.to_labels());
            observer.progress("teaching", taught.len() as u64, Some(unlabelled.len() as u64))?;
        }
        student.fit(self.training, &taught, self.origin.clone())
    }
}
