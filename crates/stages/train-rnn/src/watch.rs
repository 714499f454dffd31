use std::time::Instant;

use bronca_artifact::Savepoint;
use bronca_rnn::{Checkpoint, Epoch, NetworkError, Observer, Stop};
use bronca_stage::Progress;

/// Shows a network's training, and keeps a checkpoint of each epoch.
pub struct EpochWatch<'a> {
    savepoint: &'a Savepoint,
    progress: Progress,
    epoch_began: Option<Instant>,
}

impl<'a> EpochWatch<'a> {
    pub fn new(savepoint: &'a Savepoint) -> Self {
        Self { savepoint, progress: Progress::new("training"), epoch_began: None }
    }
}

impl Observer for EpochWatch<'_> {
    fn step(&mut self, done: u64, total: u64) -> Result<(), Stop> {
        self.epoch_began.get_or_insert_with(Instant::now);
        self.progress.set(done, total);
        Ok(())
    }

    fn epoch(
        &mut self,
        epoch: &Epoch,
        checkpoint: &dyn Fn() -> Result<Checkpoint, NetworkError>,
    ) -> Result<(), Stop> {
        let seconds = self.epoch_began.take().map_or(0.0, |began| began.elapsed().as_secs_f64());
        self.savepoint.save(&checkpoint()?)?;
        self.progress.note(format!(
            "epoch {}: loss {:.4}, validation loss {:.4}, validation F1 {:.4}, {seconds:.1} s",
            epoch.epoch, epoch.loss, epoch.validation_loss, epoch.validation_f1
        ));
        Ok(())
    }
}
