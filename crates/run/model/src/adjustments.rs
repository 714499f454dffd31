//! What a user may change about a trained model.

use std::str::FromStr;

use bronca_calibration::Calibration;
use bronca_task::Task;

use crate::{Model, ModelError};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Adjustments {
    /// The probability from which a label holds; LABEL=P sets one label's [default: the model's own]
    #[arg(long, value_name = "[LABEL=]P")]
    pub threshold: Vec<ForHeads>,

    /// Picks the threshold that had this precision on the model's held-out posts
    #[arg(long, value_name = "[LABEL=]P")]
    pub precision: Vec<ForHeads>,

    /// The share of your posts of which a label holds, such as 0.03 [default: the training corpus's]
    #[arg(long, value_name = "[LABEL=]SHARE")]
    pub prevalence: Vec<ForHeads>,
}

/// A value for one label, or for every label that is given none of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct ForHeads {
    pub label: Option<String>,
    pub value: f64,
}

impl FromStr for ForHeads {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (label, value) = text.rsplit_once('=').unzip();
        let value = value.unwrap_or(text).parse().ok().filter(|p| (0.0..=1.0).contains(p));
        Ok(Self {
            label: label.map(str::to_owned),
            value: value.ok_or("give a number from 0 to 1")?,
        })
    }
}

/// Each head's value, and whether it was given by name.
fn by_head(
    task: &Task,
    what: &'static str,
    given: &[ForHeads],
) -> Result<Vec<Option<(f64, bool)>>, ModelError> {
    if task.is_classes() && !given.is_empty() {
        return Err(ModelError::AdjustedClasses);
    }
    let for_all = given.iter().find(|it| it.label.is_none());
    let mut values = vec![for_all.map(|it| (it.value, false)); task.width()];
    for (at, ForHeads { label, value }) in given.iter().enumerate() {
        if given[..at].iter().any(|earlier| earlier.label == *label) {
            let head = label.as_ref().unwrap_or(&task.heads()[0]).clone();
            return Err(ModelError::SetTwice { head, what });
        }
        if let Some(label) = label {
            values[task.head_named(label)?] = Some((*value, true));
        }
    }
    Ok(values)
}

impl Model {
    pub fn adjusted(self, adjustments: &Adjustments) -> Result<Self, ModelError> {
        Ok(Self { calibration: adjustments.apply(self.calibration)?, ..self })
    }
}

impl Adjustments {
    pub fn apply(&self, mut calibration: Calibration) -> Result<Calibration, ModelError> {
        let task = calibration.task().clone();
        let prevalences = by_head(&task, "prevalence", &self.prevalence)?;
        let thresholds = by_head(&task, "threshold", &self.threshold)?;
        let precisions = by_head(&task, "precision", &self.precision)?;
        for (head, name) in task.heads().iter().enumerate() {
            if let Some((prevalence, _)) = prevalences[head] {
                calibration.adjust(head, |curve| curve.with_prevalence(prevalence))?;
            }
            // A value given by name overrules one for all labels.
            match (thresholds[head], precisions[head]) {
                (Some((threshold, _)), None) | (Some((threshold, true)), Some((_, false))) => {
                    calibration.adjust(head, |curve| curve.with_threshold(threshold))?;
                }
                (None, Some((precision, _))) | (Some((_, false)), Some((precision, true))) => {
                    calibration.adjust(head, |curve| curve.with_precision(precision))?;
                }
                (Some(_), Some(_)) => return Err(ModelError::TwoThresholds(name.clone())),
                (None, None) => {}
            }
        }
        Ok(calibration)
    }
}
