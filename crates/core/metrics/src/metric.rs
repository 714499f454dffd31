use crate::{Confusion, auc};

/// One system's answer for every row.
#[derive(Clone, Copy, Debug)]
pub struct Predictions<'a> {
    pub probabilities: &'a [f64],
    pub decisions: &'a [bool],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metric {
    #[default]
    F1,
    Precision,
    Recall,
    MacroF1,
    Accuracy,
    Auc,
}

impl Metric {
    pub const ALL: [Self; 6] =
        [Self::F1, Self::Precision, Self::Recall, Self::MacroF1, Self::Accuracy, Self::Auc];
}

/// Every metric of one system on one set of rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    pub confusion: Confusion,
    pub auc: Option<f64>,
}

impl Measures {
    pub fn of(labels: &[bool], predictions: Predictions) -> Self {
        let confusion = Confusion::of(labels, predictions.decisions);
        Self { confusion, auc: auc(labels, predictions.probabilities) }
    }

    /// `None` only for the AUC of a single class.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::F1 => Some(self.confusion.f1()),
            Metric::Precision => Some(self.confusion.precision()),
            Metric::Recall => Some(self.confusion.recall()),
            Metric::MacroF1 => Some(self.confusion.macro_f1()),
            Metric::Accuracy => Some(self.confusion.accuracy()),
            Metric::Auc => self.auc,
        }
    }
}
