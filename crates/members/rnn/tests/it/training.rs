use std::error::Error;

use bronca_calibration::Calibration;
use bronca_metrics::Confusion;
use bronca_resample::Synthetic;
use bronca_rnn::{
    Checkpoint, Device, DeviceChoice, Epoch, EpochLog, Network, NetworkError, Observer, Scorer,
    SecondBranch, Sequences, Settings, fit,
};
use bronca_table::Stored;

use crate::proofs::{BRANCHES, corpus, small_settings};

pub type Fitted = (Network, Calibration, EpochLog);

/// The arguments of `fit`.
pub struct Job {
    pub settings: Settings,
    pub sequences: Sequences,
    pub labels: Vec<bool>,
    pub synthetic: Vec<Synthetic>,
    pub seed: u64,
}

pub fn cpu() -> Device {
    Device::select(DeviceChoice::Cpu).unwrap()
}

impl Job {
    pub fn new(branch: SecondBranch, rows: usize, epochs: usize) -> Self {
        let (sequences, labels) = corpus(rows);
        let aggressive: Vec<_> = (0..rows).filter(|&row| labels[row]).collect();
        let between = |pair: &[usize]| Synthetic { first: pair[0], second: pair[1], weight: 0.1 };
        let synthetic = aggressive.windows(2).map(between).collect();
        let settings = Settings { epochs, ..small_settings(branch) };
        Self { settings, sequences, labels, synthetic, seed: 5 }
    }

    pub fn run(&self) -> Result<Fitted, NetworkError> {
        self.watch(None, &mut ())
    }

    pub fn watch(
        &self,
        resume: Option<Checkpoint>,
        observer: &mut dyn Observer,
    ) -> Result<Fitted, NetworkError> {
        let Self { settings, sequences, labels, synthetic, seed } = self;
        fit(settings, sequences, labels, &self.groups(), synthetic, &cpu(), *seed, resume, observer)
    }

    fn groups(&self) -> Vec<u32> {
        (0..self.labels.len() as u32).collect()
    }

    fn held_out(&self) -> Vec<usize> {
        let share = self.settings.validation_share;
        bronca_split::hold_out(&self.labels, &self.groups(), share, self.seed).unwrap().test
    }
}

#[derive(Default)]
pub struct Recorder {
    steps: Vec<(u64, u64)>,
    pub checkpoints: Vec<Checkpoint>,
}

impl Observer for Recorder {
    fn step(&mut self, done: u64, total: u64) -> Result<(), bronca_rnn::Stop> {
        self.steps.push((done, total));
        Ok(())
    }

    fn epoch(
        &mut self,
        _: &Epoch,
        checkpoint: &dyn Fn() -> Result<Checkpoint, NetworkError>,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        self.checkpoints.push(checkpoint()?);
        Ok(())
    }
}

#[test]
fn both_networks_learn_which_words_matter() {
    for branch in BRANCHES {
        let (network, calibration, log) = Job::new(branch, 800, 8).run().unwrap();
        assert!(log.epochs[7].validation_loss < log.epochs[0].validation_loss / 2.0, "{log:?}");
        let (sequences, labels) = corpus(1200);
        let margins = Scorer::new(network, &cpu()).unwrap().margins(&sequences).unwrap();
        let decide = |&margin| calibration.probability(margin) >= calibration.threshold();
        let unseen: Vec<_> = margins[800..].iter().map(decide).collect();
        let f1 = Confusion::of(&labels[800..], &unseen).f1();
        assert!(f1 > 0.85, "{branch:?} reached {f1}");
    }
}

#[test]
fn resuming_from_any_stored_checkpoint_gives_the_same_bytes() {
    for branch in BRANCHES {
        let (job, mut whole) = (Job::new(branch, 150, 3), Recorder::default());
        let expected = job.watch(None, &mut whole).unwrap();
        let total = whole.steps.len() as u64;
        assert!(whole.steps.iter().copied().eq((1..=total).map(|done| (done, total))));
        for (done, checkpoint) in (1..).zip(&whole.checkpoints) {
            let stored = Checkpoint::from_table(&checkpoint.to_table()).unwrap();
            let mut rest = Recorder::default();
            assert!(job.watch(Some(stored), &mut rest).unwrap() == expected);
            assert_eq!(rest.steps, whole.steps[done * whole.steps.len() / 3..]);
        }
    }
}

#[test]
fn the_seed_sets_the_bytes_and_the_thread_count_does_not() {
    for branch in BRANCHES {
        let job = Job::new(branch, 150, 2);
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| job.run().unwrap())
        };
        let alone = on(1);
        assert!(alone == on(8));
        assert!(alone.0 != Job { seed: 6, ..job }.run().unwrap().0);
    }
}

#[test]
fn validation_rows_reach_no_weight_even_through_synthetic_rows() {
    let mut job = Job::new(SecondBranch::Cnn, 150, 1);
    let (network, _, log) = job.run().unwrap();
    for row in job.held_out() {
        job.sequences.texts[row].push(9);
        job.sequences.texts[row].reverse();
    }
    let (after, _, log_after) = job.run().unwrap();
    assert!(network == after);
    assert_ne!(log.epochs[0].validation_loss, log_after.epochs[0].validation_loss);
}

#[test]
fn no_batch_is_left_with_one_row() {
    let mut job = Job::new(SecondBranch::Cnn, 100, 1);
    job.synthetic.clear();
    job.settings.batch_size = job.labels.len() - job.held_out().len() - 1;
    let lopsided = job.run().unwrap().0;
    job.settings.batch_size = job.settings.batch_size / 2 + 1;
    assert!(lopsided == job.run().unwrap().0, "both must be cut into two even batches");
}

#[test]
fn threads_may_share_a_scorer() {
    use rayon::prelude::*;
    let job = Job::new(SecondBranch::Gru, 100, 1);
    let scorer = Scorer::new(job.run().unwrap().0, &cpu()).unwrap();
    let expected = scorer.margins(&job.sequences).unwrap();
    (0..16)
        .into_par_iter()
        .for_each(|_| assert_eq!(scorer.margins(&job.sequences).unwrap(), expected));
}
