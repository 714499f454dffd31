//! Shows a fit's progress, and keeps its work so that an interrupted run can go on.

use std::cell::{OnceCell, RefCell};
use std::path::Path;

use bronca_artifact::{Origin, Savepoint};
use bronca_pipeline::{Observers, PipelineError, Trained, Watch};
use bronca_recipe::Recipe;
use bronca_rnn::Checkpoint;
use bronca_search::TrialLog;
use bronca_stage::{Progress, note, resume};
use bronca_stage_search::{note_outcome, watch_trials};
use bronca_stage_train_encoder::FoldWatch;
use bronca_stage_train_rnn::EpochWatch;

pub struct Resumable<'a> {
    /// The recipe of the whole fit.
    name: &'a str,
    out: &'a Path,
    origin: Origin,
    savepoints: RefCell<Vec<Savepoint>>,
    teaching: OnceCell<Progress>,
}

impl<'a> Resumable<'a> {
    pub fn new(name: &'a str, out: &'a Path, origin: Origin) -> Self {
        Self { name, out, origin, savepoints: RefCell::default(), teaching: OnceCell::new() }
    }

    pub fn discard_savepoints(self) {
        for savepoint in self.savepoints.into_inner() {
            savepoint.discard::<TrialLog>();
            savepoint.discard::<Checkpoint>();
            savepoint.discard::<bronca_encoder::Checkpoint>();
        }
    }
}

impl Watch for Resumable<'_> {
    fn teaching(&self, done: u64, total: u64) -> Result<(), PipelineError> {
        self.teaching.get_or_init(|| Progress::new("teaching")).set(done, total);
        Ok(())
    }

    fn over(
        &self,
        recipe: &Recipe,
        fit: impl FnOnce(Observers) -> Result<Trained, PipelineError>,
    ) -> Result<Trained, PipelineError> {
        let mut out = self.out.to_owned();
        if recipe.name() != self.name {
            note(format!("training {}", recipe.name()));
            out.add_extension(recipe.name());
        }
        let origin = self.origin.clone().with_settings("recipe", recipe.sections());
        let savepoint = Savepoint::beside(&out, &origin);
        let vectors = Progress::new("word vectors");
        let trained = fit(Observers {
            earlier_trials: savepoint.load(),
            trials: &mut watch_trials(|log| savepoint.save(log)),
            vectors: &|done, total| vectors.set(done, total),
            checkpoint: resume(&savepoint),
            epochs: &mut EpochWatch::new(&savepoint),
            fetch: &bronca_stage_train_encoder::fetch,
            earlier_folds: resume(&savepoint),
            folds: &mut FoldWatch::new(&savepoint),
        })?;
        trained.search.iter().for_each(note_outcome);
        self.savepoints.borrow_mut().push(savepoint);
        Ok(trained)
    }
}
