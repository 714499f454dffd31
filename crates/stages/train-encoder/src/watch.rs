use std::path::PathBuf;

use bronca_artifact::Savepoint;
use bronca_encoder::{Checkpoint, FoldReport, Observer, Stop};
use bronca_hub::{Hub, HubError};
use bronca_stage::{Progress, note};

/// The folder of a pretrained encoder. Says what it will download before it does.
pub fn fetch(name_or_folder: &str) -> Result<PathBuf, HubError> {
    let plan = Hub::from_environment().plan(name_or_folder)?;
    note(&plan);
    let progress = Progress::new("downloading");
    plan.fetch(&mut |done| {
        progress.set(done, plan.bytes());
        true
    })
}

/// Shows an encoder's training, and keeps a checkpoint of each fold.
pub struct FoldWatch<'a> {
    savepoint: &'a Savepoint,
    progress: Progress,
}

impl<'a> FoldWatch<'a> {
    pub fn new(savepoint: &'a Savepoint) -> Self {
        Self { savepoint, progress: Progress::new("fine-tuning") }
    }
}

impl Observer for FoldWatch<'_> {
    fn step(&mut self, done: u64, total: u64) -> Result<(), Stop> {
        self.progress.set(done, total);
        Ok(())
    }

    fn fold(&mut self, report: &FoldReport, checkpoint: &Checkpoint) -> Result<(), Stop> {
        self.savepoint.save(checkpoint)?;
        self.progress.note(format!(
            "fold {}: validation loss {:.4}, validation F1 {:.4}",
            report.fold, report.validation_loss, report.validation_f1
        ));
        Ok(())
    }
}
