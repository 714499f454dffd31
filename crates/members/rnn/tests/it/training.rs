use bronca_compute::Heads;
use bronca_device::DeviceChoice;
use bronca_metrics::Confusions;
use bronca_resample::Synthetic;
use bronca_rnn::{
    Device, EncodedPosts, FittedNetwork, NetworkError, NetworkScorer, SecondBranch, Sequences,
    Settings, fit,
};
use bronca_task::{Labels, Margins, Observer, Task, Unobserved};

use crate::proofs::{BRANCHES, corpus, small_settings};

/// The arguments of `fit`.
pub struct Job {
    pub settings: Settings,
    pub sequences: Sequences,
    pub labels: Labels,
    pub synthetic: Vec<Synthetic>,
    pub device: Device,
    pub seed: u64,
}

impl Job {
    pub fn new(branch: SecondBranch, rows: usize, epochs: usize) -> Self {
        let (sequences, labels) = corpus(rows);
        Self::of(Settings { epochs, ..small_settings(branch) }, sequences, labels)
    }

    /// Has synthetic rows between those of which the first head holds.
    fn of(settings: Settings, sequences: Sequences, labels: Labels) -> Self {
        let holding = (0..labels.len()).filter(|&row| labels.holds(row, 0) == Some(true));
        let between =
            |pair: &[usize]| Synthetic { first: pair[0], second: pair[1], weight: 0.1, head: 0 };
        let synthetic = Vec::from_iter(holding).windows(2).map(between).collect();
        let device = Device::select(DeviceChoice::Cpu).unwrap();
        Self { settings, sequences, labels, synthetic, device, seed: 5 }
    }

    pub fn run(&self) -> Result<FittedNetwork, NetworkError> {
        self.watch(&Unobserved)
    }

    pub fn watch(&self, observer: &dyn Observer) -> Result<FittedNetwork, NetworkError> {
        let Self { settings, sequences, labels, synthetic, device, seed } = self;
        let posts = EncodedPosts { sequences, labels, groups: &self.groups(), synthetic };
        fit(settings, posts, device, *seed, observer)
    }

    pub fn scorer(&self) -> NetworkScorer {
        NetworkScorer::new(&self.run().unwrap().network, &self.device).unwrap()
    }

    fn groups(&self) -> Vec<u32> {
        (0..self.labels.len() as u32).collect()
    }

    fn held_out(&self) -> Vec<usize> {
        let share = self.settings.validation_share;
        bronca_split::hold_out(&self.labels, &self.groups(), share, self.seed).unwrap().test
    }
}

/// Trains on 800 texts as `label` has them, and tests every head on 400 others.
fn assert_learns(
    branch: SecondBranch,
    task: &Task,
    label: impl Fn(usize, &[u32]) -> Vec<Option<f32>>,
) {
    let (all, mut labels) = (corpus(1200).0, Labels::new(task));
    all.texts.iter().enumerate().for_each(|(row, text)| labels.push(&label(row, text)));
    // With less it is still learning at the end, and the processor's rounding decides the test.
    let settings = Settings { epochs: 16, learning_rate: 6e-3, ..small_settings(branch) };
    let job = Job::of(settings, corpus(800).0, labels.select(&Vec::from_iter(0..800)));
    let FittedNetwork { network, calibration, log } = job.run().unwrap();
    assert!(log.epochs[15].validation_loss < log.epochs[0].validation_loss / 2.0, "{log:?}");
    assert!(log.epochs[15].validation_f1 > 0.75, "{log:?}");

    let margins = NetworkScorer::new(&network, &job.device).unwrap().margins(&all).unwrap();
    let (scores, mut unseen) = (calibration.scores(&margins), Confusions::new(task.width()));
    let labels = labels.select(&Vec::from_iter(800..1200));
    unseen.add(&labels, |row, head| scores.verdicts[(800 + row, head)]);
    assert!(unseen.mean_f1() > 0.85, "{branch:?} reached {unseen:?}");
    assert!(unseen.0.iter().all(|head| head.f1() > 0.75), "{branch:?} reached {unseen:?}");
}

/// Whether the text holds one of a head's three words.
fn holds(text: &[u32], head: u32) -> bool {
    text.iter().any(|word| word / 3 == head)
}

#[test]
fn both_networks_learn_which_words_matter() {
    for branch in BRANCHES {
        assert_learns(branch, &Task::default(), |_, text| vec![Some(f32::from(holds(text, 0)))]);
    }
}

#[test]
fn a_network_learns_several_labels_that_are_soft_or_missing() {
    assert_learns(SecondBranch::Cnn, &Task::labels(["a", "b"]).unwrap(), |row, text| {
        let soft = if holds(text, 1) { 0.95 } else { 0.0 };
        vec![(row % 5 != 0).then_some(f32::from(holds(text, 0))), (row % 5 != 1).then_some(soft)]
    });
}

#[test]
fn a_network_learns_classes() {
    assert_learns(SecondBranch::Cnn, &Task::classes(["a", "b", "c"]).unwrap(), |_, text| {
        let class = (0..2).find(|&head| holds(text, head)).unwrap_or(2);
        (0..3).map(|head| Some(f32::from(head == class))).collect()
    });
}

#[test]
fn the_validation_loss_is_the_one_that_training_lowers() {
    let logits = [0.5, -1.0, 2.0, 0.25, -3.0, 30.0];
    let rows =
        [vec![Some(0.25), None, Some(0.0)], [0.5, 0.25, 0.0, 0.0, 0.25, 0.0].map(Some).into()];
    let tasks = [Task::labels(["a", "b", "c"]), Task::classes(["a", "b", "c", "d", "e", "f"])];
    for (task, row) in tasks.into_iter().flatten().zip(rows) {
        let (heads, mut labels) = (Heads::of(&task), Labels::new(&task));
        labels.push(&row);
        let margins = Margins::from_shape_vec((1, row.len()), heads.margins(&logits).collect());
        let expected = f64::from(heads.loss(&logits, &heads.targets(&row)));
        assert!((heads.mean_loss(&margins.unwrap(), &labels) - expected).abs() < 1e-4);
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
        assert!(alone.network != Job { seed: 6, ..job }.run().unwrap().network);
    }
}

#[test]
fn validation_rows_reach_no_weight_even_through_synthetic_rows() {
    let mut job = Job::new(SecondBranch::Cnn, 150, 1);
    let FittedNetwork { network, log, .. } = job.run().unwrap();
    for row in job.held_out() {
        job.sequences.texts[row].push(9);
        job.sequences.texts[row].reverse();
    }
    let FittedNetwork { network: after, log: log_after, .. } = job.run().unwrap();
    assert!(network == after);
    assert_ne!(log.epochs[0].validation_loss, log_after.epochs[0].validation_loss);
}

#[test]
fn no_batch_is_left_with_one_row() {
    let mut job = Job::new(SecondBranch::Cnn, 100, 1);
    job.synthetic.clear();
    job.settings.batch_size = job.labels.len() - job.held_out().len() - 1;
    let lopsided = job.run().unwrap().network;
    job.settings.batch_size = job.settings.batch_size / 2 + 1;
    assert!(lopsided == job.run().unwrap().network, "both must be cut into two even batches");
}

#[test]
fn threads_may_share_a_scorer() {
    use rayon::prelude::*;
    let job = Job::new(SecondBranch::Gru, 100, 1);
    let scorer = job.scorer();
    let expected = scorer.margins(&job.sequences).unwrap();
    (0..16)
        .into_par_iter()
        .for_each(|_| assert_eq!(scorer.margins(&job.sequences).unwrap(), expected));
}
