//! Turns a classifier's margins into probabilities (Platt scaling), and those into verdicts.

mod blend;
mod classes;
mod curve;
mod platt;
mod stack;
mod stored;

use bronca_task::{Labels, Margins, Scores, Task};
use serde::{Deserialize, Serialize};

pub use blend::{Blended, Newcomer};
pub use curve::Curve;
pub use stack::{mix, stack};

/// Where a label starts to hold. Classes have a rule of their own, which serves macro F1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Threshold {
    /// Where the classifier's own margin passes 0.
    #[default]
    Boundary,
    /// Where F1 is highest on the held-out margins.
    BestF1,
    /// At half of that highest F1, which is the best cut for calibrated probabilities (Lipton,
    /// Elkan and Narayanaswamy, 2014) and moves less with the sample.
    HalfBestF1,
}

#[derive(Debug, thiserror::Error)]
pub enum CalibrationError {
    #[error("probabilities cannot be calibrated")]
    Classes(#[from] bronca_split::SplitError),
    #[error("there are {margins} margins but {labels} labels: give one of each for every row")]
    Lengths { margins: usize, labels: usize },
    #[error("a held-out row has the margin {0}, so training diverged: use gentler settings")]
    Margin(f32),
    #[error("the calibration's logistic regression failed")]
    Regression(#[from] smartcore::error::Failed),
    #[error(
        "member {0} was not cross-validated on the same rows as the first: train all on one \
         corpus, and give a network train-rnn.calibration_folds"
    )]
    OtherRows(usize),
    #[error("a prevalence of {0} is impossible: give a share above 0 and below 1, such as 0.05")]
    Prevalence(f64),
    #[error("a threshold of {0} is impossible: give a probability from 0 to 1")]
    Threshold(f64),
    #[error(
        "no threshold reaches a precision of {wanted} on the held-out posts: ask for {most:.2} or less"
    )]
    Precision { wanted: f64, most: f64 },
}

/// A curve for each head, and the held-out rows that they were fitted on.
#[derive(Clone, Debug, PartialEq)]
pub struct Calibration {
    curves: Vec<Curve>,
    margins: Margins,
    labels: Labels,
}

impl Calibration {
    /// Fits on the margins of real rows that the classifier did not learn from.
    pub fn fit(
        margins: Margins,
        labels: Labels,
        threshold: Threshold,
    ) -> Result<Self, CalibrationError> {
        if margins.nrows() != labels.len() {
            return Err(CalibrationError::Lengths {
                margins: margins.nrows(),
                labels: labels.len(),
            });
        }
        if let Some(&margin) = margins.iter().find(|margin| !margin.is_finite()) {
            return Err(CalibrationError::Margin(margin));
        }
        bronca_split::require_each_class(&labels, 1)?;
        let curve = |head| {
            let (margins, labels) = of_head(&margins, &labels, head);
            Curve::fit(margins, labels, threshold)
        };
        let curves = (0..labels.task().width()).map(curve).collect::<Result<_, _>>()?;
        let mut fitted = Self { curves, margins, labels };
        if fitted.task().is_classes() {
            classes::set_thresholds(&mut fitted);
        }
        Ok(fitted)
    }

    pub fn task(&self) -> &Task {
        self.labels.task()
    }

    /// Those of the held-out rows.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// Those of the held-out rows.
    pub fn margins(&self) -> &Margins {
        &self.margins
    }

    /// One for each head.
    pub fn curves(&self) -> &[Curve] {
        &self.curves
    }

    pub fn adjust(
        &mut self,
        head: usize,
        change: impl FnOnce(Curve) -> Result<Curve, CalibrationError>,
    ) -> Result<(), CalibrationError> {
        self.curves[head] = change(self.curves[head].clone())?;
        Ok(())
    }

    /// The one place where margins become probabilities and verdicts.
    pub fn scores(&self, margins: &Margins) -> Scores {
        let mut scores = Scores::blank(self.task(), margins.nrows());
        for (head, curve) in self.curves.iter().enumerate() {
            let probabilities = margins.column(head).mapv(|margin| curve.probability(margin));
            scores
                .verdicts
                .column_mut(head)
                .assign(&probabilities.mapv(|p| p >= curve.threshold()));
            scores.probabilities.column_mut(head).assign(&probabilities);
        }
        for &(narrow, wide) in self.task().implications() {
            for row in 0..scores.len() {
                let (probabilities, verdicts) = (&mut scores.probabilities, &mut scores.verdicts);
                if !self.curves[wide].is_adapted {
                    probabilities[(row, wide)] =
                        probabilities[(row, wide)].max(probabilities[(row, narrow)]);
                }
                verdicts[(row, wide)] |= verdicts[(row, narrow)];
            }
        }
        if self.task().is_classes() {
            classes::choose(&self.curves, &mut scores);
        }
        scores
    }

    /// The labels of the held-out rows, and the scores that they were given.
    pub fn held_out(&self) -> (&Labels, Scores) {
        (&self.labels, self.scores(&self.margins))
    }
}

/// The margins of the rows that have a label for a head, and whether it holds of each.
fn of_head(margins: &Margins, labels: &Labels, head: usize) -> (Vec<f32>, Vec<bool>) {
    let (rows, holds) = labels.of_head(head);
    (rows.into_iter().map(|row| margins[(row, head)]).collect(), holds)
}
