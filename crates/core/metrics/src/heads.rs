use bronca_task::{Labels, Scores};

use crate::{Confusion, Measures, Predictions};

/// One head's labels and scores, on the rows that have a label for it.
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
        self.0.iter().map(Confusion::f1).sum::<f64>() / self.0.len() as f64
    }
}
