use std::error::Error;
use std::time::{Duration, Instant};

use bronca_artifact::ArtifactError;
use bronca_search::{Outcome, TrialLog};
use bronca_stage::{Progress, note};

/// The most work that an interruption loses. Saving after every trial would slow the search.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// Shows a search's progress, and has `save` keep its log as it grows.
pub fn watch_trials(
    save: impl Fn(&TrialLog) -> Result<(), ArtifactError> + Send,
) -> impl FnMut(&TrialLog) -> Result<(), Box<dyn Error + Send + Sync>> + Send {
    let progress = Progress::open_ended("searching");
    let mut saved = Instant::now();
    move |log| {
        let best = log.best().and_then(|trial| trial.score.as_ref().ok()).unwrap_or(&0.0);
        progress.say(format!("{} trials, best F1 {best:.4}", log.trials().len()));
        if saved.elapsed() >= SAVE_EVERY {
            save(log)?;
            saved = Instant::now();
        }
        Ok(())
    }
}

pub fn note_outcome(outcome: &Outcome) {
    let trials = outcome.log.trials();
    let failed = trials.iter().filter(|trial| trial.score.is_err()).count();
    let ending = if outcome.out_of_time { ", stopped by search.seconds" } else { "" };
    note(format!("{} trials ({} resumed, {failed} failed){ending}", trials.len(), outcome.resumed));
    note(format!(
        "the best trial's F1 is {:.4}, which is optimistic: `bronca evaluate` tests on unseen rows",
        outcome.score
    ));
}
