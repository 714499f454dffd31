use bronca_task::{Labels, Margins, Scores, Task};

use crate::{Confusion, Measures, Metric, Predictions};

/// One head's labels and scores, on the rows that have a label for it.
#[derive(Clone)]
pub struct HeadResults {
    pub rows: Vec<usize>,
    pub labels: Vec<bool>,
    pub probabilities: Vec<f64>,
    pub decisions: Vec<bool>,
}

impl HeadResults {
    /// One for each head.
    pub fn of(labels: &Labels, scores: &Scores) -> Vec<Self> {
        let of_head = |head| {
            let (rows, labels) = labels.of_head(head);
            let probabilities = rows.iter().map(|&row| scores.probabilities[(row, head)]).collect();
            let decisions = rows.iter().map(|&row| scores.verdicts[(row, head)]).collect();
            Self { rows, labels, probabilities, decisions }
        };
        (0..labels.task().width()).map(of_head).collect()
    }

    pub fn predictions(&self) -> Predictions<'_> {
        Predictions { probabilities: &self.probabilities, decisions: &self.decisions }
    }

    pub fn measures(&self) -> Measures {
        Measures::of(&self.labels, self.predictions())
    }
}

/// A confusion for each head, gathered batch by batch.
#[derive(Clone, Debug, PartialEq)]
pub struct Confusions(pub Vec<Confusion>);

impl Confusions {
    pub fn new(heads: usize) -> Self {
        Self(vec![Confusion::default(); heads])
    }

    /// Without a calibration: a label holds if its margin is positive, and a class if it leads.
    pub fn at_boundary(labels: &Labels, margins: &Margins) -> Self {
        let mut confusions = Self::new(labels.task().width());
        confusions.add(labels, |row, head| match labels.task().is_classes() {
            true => margins.row(row).iter().all(|&other| other <= margins[(row, head)]),
            false => margins[(row, head)] > 0.0,
        });
        confusions
    }

    /// `verdict(row, head)` is asked only where there is a label.
    pub fn add(&mut self, labels: &Labels, verdict: impl Fn(usize, usize) -> bool) {
        for (head, confusion) in self.0.iter_mut().enumerate() {
            for row in 0..labels.len() {
                if let Some(label) = labels.holds(row, head) {
                    confusion.add(label, verdict(row, head));
                }
            }
        }
    }

    /// The heads' mean F1: a lone label's own, and otherwise the macro F1.
    pub fn mean_f1(&self) -> f64 {
        mean(self.0.iter().filter(|head| occurs(head)).map(Confusion::f1)).unwrap_or(0.0)
    }
}

impl Metric {
    /// Of a whole task: a lone label's own, and otherwise the mean over the heads that occur among
    /// the labels or the verdicts. The accuracy of classes is the share of rows given the right one.
    pub fn over(self, task: &Task, heads: &[Measures]) -> Option<f64> {
        let occurring = heads.iter().filter(|head| occurs(&head.confusion));
        match (self, heads) {
            (_, [only]) => only.get(self),
            (Self::MacroF1, _) => Self::F1.over(task, heads),
            (Self::Accuracy, [first, ..]) if task.is_classes() => {
                let hits: u64 = heads.iter().map(|head| head.confusion.true_positives).sum();
                Some(hits as f64 / first.confusion.rows().max(1) as f64)
            }
            _ => mean(occurring.filter_map(|head| head.get(self))),
        }
    }
}

/// A head that holds of no row, and is said to hold of none, has no F1 to average.
fn occurs(confusion: &Confusion) -> bool {
    confusion.true_positives + confusion.mistakes() > 0
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
