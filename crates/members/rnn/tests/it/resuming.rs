//! Every network of a fit shows progress, keeps checkpoints and can be cancelled.

use std::sync::Mutex;

use bronca_rnn::SecondBranch;
use bronca_table::Table;
use bronca_task::{Failure, Observer};

use crate::proofs::BRANCHES;
use crate::training::Job;

type Report = (String, u64, Option<u64>);

#[derive(Default)]
pub struct Recorder {
    pub earlier: Option<Table>,
    pub cancels_at: Option<usize>,
    pub reports: Mutex<Vec<Report>>,
    pub checkpoints: Mutex<Vec<Table>>,
    pub notes: Mutex<Vec<String>>,
}

impl Recorder {
    fn resuming(checkpoint: &Table) -> Self {
        Self { earlier: Some(checkpoint.clone()), ..Self::default() }
    }

    fn reports(&self) -> Vec<Report> {
        self.reports.lock().unwrap().clone()
    }

    fn checkpoints(&self) -> Vec<Table> {
        self.checkpoints.lock().unwrap().clone()
    }
}

impl Observer for Recorder {
    fn progress(&self, work: &str, done: u64, total: Option<u64>) -> Result<(), Failure> {
        let mut reports = self.reports.lock().unwrap();
        reports.push((work.to_owned(), done, total));
        if self.cancels_at == Some(reports.len()) { Err("cancelled".into()) } else { Ok(()) }
    }

    fn note(&self, message: &str) {
        self.notes.lock().unwrap().push(message.to_owned());
    }

    fn save(&self, _: &str, state: &dyn Fn() -> Result<Table, Failure>) -> Result<(), Failure> {
        self.checkpoints.lock().unwrap().push(state()?);
        Ok(())
    }

    fn saved(&self, _: &str) -> Option<Table> {
        self.earlier.clone()
    }
}

fn with_folds(branch: SecondBranch, folds: usize) -> Job {
    let mut job = Job::new(branch, 150, 2);
    job.settings.calibration_folds = folds;
    job
}

#[test]
fn resuming_from_any_checkpoint_repeats_no_step_and_gives_the_same_bytes() {
    for job in BRANCHES.into_iter().flat_map(|branch| [0, 2].map(|folds| with_folds(branch, folds)))
    {
        let whole = Recorder::default();
        let expected = job.watch(&whole).unwrap();
        let (reports, checkpoints) = (whole.reports(), whole.checkpoints());
        assert_eq!(checkpoints.len(), 2 * (job.settings.calibration_folds + 1));

        let ends_epoch = |at: &usize| (2 * reports[*at].1).is_multiple_of(reports[*at].2.unwrap());
        for (end, checkpoint) in (0..reports.len()).filter(ends_epoch).zip(&checkpoints) {
            let rest = Recorder::resuming(checkpoint);
            assert!(job.watch(&rest).unwrap() == expected);
            assert_eq!(rest.reports(), reports[end + 1..]);
        }
    }
}

#[test]
fn each_fold_counts_up_to_its_total_and_stops_when_cancelled() {
    let (job, whole) = (with_folds(SecondBranch::Cnn, 2), Recorder::default());
    job.watch(&whole).unwrap();
    let reports = whole.reports();
    let works = Vec::from_iter(reports.chunk_by(|one, other| one.0 == other.0));
    let names = Vec::from_iter(works.iter().map(|work| &work[0].0));
    assert_eq!(names, ["calibration fold 1 of 2", "calibration fold 2 of 2", "training"]);

    let mut before = 0;
    for work in works {
        let total = work.len() as u64;
        let counts = work.iter().map(|&(_, done, total)| (done, total));
        assert!(counts.eq((1..=total).map(|done| (done, Some(total)))));

        let impatient = Recorder { cancels_at: Some(before + 1), ..Recorder::default() };
        assert_eq!(job.watch(&impatient).map(drop).unwrap_err().to_string(), "cancelled");
        assert_eq!(impatient.reports().len(), before + 1);
        before += work.len();
    }
}

#[test]
fn a_checkpoint_of_another_run_is_ignored() {
    let (job, first) = (|| Job::new(SecondBranch::Cnn, 80, 2), Recorder::default());
    job().watch(&first).unwrap();
    let changes: [fn(&mut Job); 5] = [
        |job| job.settings.epochs = 1,
        |job| job.seed += 1,
        |job| job.settings.dropout = 0.5,
        |job| job.sequences.vectors[7] = 0.5,
        |job| job.synthetic.truncate(1),
    ];
    for change in changes {
        let (mut job, second) = (job(), Recorder::resuming(&first.checkpoints()[1]));
        change(&mut job);
        assert!(job.watch(&second).unwrap() == job.run().unwrap());
        assert!(second.notes.lock().unwrap()[0].contains("another run"));
    }
    let unreadable = Recorder::resuming(&Table::new());
    assert!(job().watch(&unreadable).unwrap() == job().run().unwrap());
}
