use std::path::PathBuf;
use std::sync::Arc;

use bronca_artifact::Origin;
use bronca_hub::HubError;
use bronca_recipe::Recipe;
use bronca_rnn::{Checkpoint, Device};
use bronca_search::{Corpus, TrialLog};
use bronca_vectors::WordVectors;

use crate::{Design, Member, PipelineError, Plan, StackSettings, Trained, classifier};

const TAUGHT_AT_ONCE: usize = 1024;

/// All that a fit may see.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub texts: &'a [&'a str],
    pub labels: &'a [bool],
    pub groups: &'a [u32],
    /// More text for word vectors to learn from, or for a teacher to score.
    pub unlabelled: &'a [&'a str],
    /// Word vectors to use instead of training any.
    pub vectors: Option<&'a Arc<WordVectors>>,
    pub device: &'a Device,
    pub seed: u64,
}

/// Who hears of the long steps' progress, and where an interrupted run left them.
pub struct Observers<'a> {
    pub earlier_trials: Option<TrialLog>,
    pub trials: &'a mut bronca_search::Observer<'a>,
    pub vectors: &'a (dyn Fn(u64, u64) + Sync),
    pub checkpoint: Option<Checkpoint>,
    pub epochs: &'a mut dyn bronca_rnn::Observer,
    /// Gives the folder of a pretrained encoder, after any download.
    pub fetch: &'a dyn Fn(&str) -> Result<PathBuf, HubError>,
    pub earlier_folds: Option<bronca_encoder::Checkpoint>,
    pub folds: &'a mut dyn bronca_encoder::Observer,
}

pub trait Watch {
    /// Calls `fit`, which trains the one classifier of `recipe`, with its observers.
    fn over(
        &self,
        recipe: &Recipe,
        fit: impl FnOnce(Observers) -> Result<Trained, PipelineError>,
    ) -> Result<Trained, PipelineError>;

    /// Told how many posts a teacher has scored.
    fn teaching(&self, done: u64, total: u64) -> Result<(), PipelineError>;
}

pub fn fit(plan: &Plan, training: Training, watch: &impl Watch) -> Result<Trained, PipelineError> {
    match &plan.design {
        Design::Classifier(stages) => watch.over(&plan.recipe, |observers| {
            classifier::fit(&plan.recipe, stages, training, observers)
        }),
        Design::Distilled { teacher, student } => {
            let Training { texts, labels, groups, unlabelled, device, seed, .. } = training;
            if unlabelled.is_empty() {
                return Err(PipelineError::NothingToTeach);
            }
            let teacher = fit(teacher, training, watch)?.into_model(device)?;
            let mut scored = Vec::new();
            for batch in unlabelled.chunks(TAUGHT_AT_ONCE) {
                watch.teaching(scored.len() as u64, unlabelled.len() as u64)?;
                scored.extend(batch.iter().copied().zip(teacher.probabilities(batch)?));
            }
            student.fit(&Corpus { texts, labels, groups }, scored, seed)
        }
        Design::Stack { settings, members } => {
            let members = members.iter().map(|member| fit(member, training, watch));
            stack(settings, members.collect::<Result<_, _>>()?, training)
        }
    }
}

fn stack(
    settings: &StackSettings,
    parts: Vec<Trained>,
    training: Training,
) -> Result<Trained, PipelineError> {
    let calibrations: Vec<_> = parts.iter().map(|part| &part.calibration).collect();
    let (weights, calibration) = bronca_calibration::stack(&calibrations, settings.threshold)?;
    let settings = settings.add_to(Origin::default(), parts.iter().map(|it| it.settings.clone()));
    let members = parts.into_iter().zip(weights).flat_map(|(part, weight)| {
        part.members
            .into_iter()
            .map(move |member| Member { weight: member.weight * weight, ..member })
    });
    let (members, labels) = (members.collect(), training.labels.to_vec());
    Ok(Trained { members, settings, search: None, calibration, labels })
}
