/// Rows counted by label and prediction. Positive means that the head holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    pub true_positives: u64,
    pub false_positives: u64,
    pub false_negatives: u64,
    pub true_negatives: u64,
}

impl Confusion {
    pub fn of(labels: &[bool], predicted: &[bool]) -> Self {
        Self::weighted(labels, predicted, |_| 1)
    }

    /// Counts each row `copies(row)` times.
    pub(crate) fn weighted(
        labels: &[bool],
        predicted: &[bool],
        copies: impl Fn(usize) -> u64,
    ) -> Self {
        assert_eq!(labels.len(), predicted.len(), "one prediction for each label");
        let mut confusion = Self::default();
        for (row, (&label, &predicted)) in labels.iter().zip(predicted).enumerate() {
            *confusion.cell(label, predicted) += copies(row);
        }
        confusion
    }

    pub fn add(&mut self, label: bool, predicted: bool) {
        *self.cell(label, predicted) += 1;
    }

    pub(crate) fn cell(&mut self, label: bool, predicted: bool) -> &mut u64 {
        match (label, predicted) {
            (true, true) => &mut self.true_positives,
            (false, true) => &mut self.false_positives,
            (true, false) => &mut self.false_negatives,
            (false, false) => &mut self.true_negatives,
        }
    }

    pub fn rows(&self) -> u64 {
        self.true_positives + self.true_negatives + self.mistakes()
    }

    pub fn mistakes(&self) -> u64 {
        self.false_positives + self.false_negatives
    }

    pub fn precision(&self) -> f64 {
        ratio(self.true_positives, self.true_positives + self.false_positives)
    }

    pub fn recall(&self) -> f64 {
        ratio(self.true_positives, self.true_positives + self.false_negatives)
    }

    pub fn f1(&self) -> f64 {
        self.class_f1(self.true_positives)
    }

    /// The mean F1 of the classes that occur among the labels or the predictions.
    pub fn macro_f1(&self) -> f64 {
        let hits = [self.true_positives, self.true_negatives];
        let occurring = hits.iter().filter(|&&hits| hits + self.mistakes() > 0).count();
        (self.class_f1(hits[0]) + self.class_f1(hits[1])) / occurring.max(1) as f64
    }

    pub fn accuracy(&self) -> f64 {
        ratio(self.true_positives + self.true_negatives, self.rows())
    }

    fn class_f1(&self, hits: u64) -> f64 {
        ratio(2 * hits, 2 * hits + self.mistakes())
    }
}

fn ratio(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}
