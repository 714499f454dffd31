use bronca_calibration::Threshold;
use bronca_primer::ExtraPosts;
use bronca_task::Task;
use serde::{Deserialize, Serialize};

use crate::LinearError;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The cost of a margin violation: the higher, the weaker the regularisation.
    pub c: f64,
    /// Whether a row of the rarer class costs more.
    pub class_weight: ClassWeight,
    /// Training stops once the objective is provably within this share of its minimum.
    pub tolerance: f64,
    /// Where a label starts to hold.
    pub threshold: Threshold,
    /// The folds whose held-out margins fit the calibration; fewer are used on a tiny corpus.
    pub calibration_folds: usize,
    /// The weight of each built-in sentence about a group, where a post's is 1. 0 leaves them out.
    pub counterexamples: f64,
    /// The same for each post of the built-in primer.
    pub primer: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClassWeight {
    None,
    /// Each class carries half of the total cost.
    Balanced,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            c: 1.0,
            class_weight: ClassWeight::None,
            tolerance: 1e-3,
            threshold: Threshold::Boundary,
            calibration_folds: 3,
            counterexamples: 0.0,
            primer: 0.0,
        }
    }
}

impl Settings {
    pub(crate) fn built_in_posts(&self, task: &Task) -> ExtraPosts {
        let mut posts = ExtraPosts::none(task);
        if self.counterexamples > 0.0 {
            posts.add(ExtraPosts::about_groups(task), self.counterexamples);
        }
        if self.primer > 0.0 {
            posts.add(ExtraPosts::primer(task), self.primer);
        }
        posts
    }

    pub fn check(&self) -> Result<(), LinearError> {
        let refuse = |key, value, expected| Err(LinearError::Setting { key, value, expected });
        if !(1e-9..=1e9).contains(&self.c) {
            return refuse("c", self.c, "a number from 1e-9 to 1e9");
        }
        if !(1e-9..=1.0).contains(&self.tolerance) {
            return refuse("tolerance", self.tolerance, "a number from 1e-9 to 1");
        }
        for (key, weight) in [("counterexamples", self.counterexamples), ("primer", self.primer)] {
            if !(0.0..=1e3).contains(&weight) {
                return refuse(key, weight, "a weight from 0 to 1000");
            }
        }
        if self.calibration_folds < 2 {
            return refuse("calibration_folds", self.calibration_folds as f64, "2 or more");
        }
        Ok(())
    }
}
