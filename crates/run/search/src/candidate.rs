use serde::de::DeserializeOwned;
use toml::Table;

use crate::TuningError;

/// The sections over which a space may range.
pub(crate) const SECTIONS: [&str; 4] = ["normalize", "featurize", "balance", "train-svm"];

/// The settings of one trial.
pub(crate) struct Candidate {
    pub text: bronca_text::Settings,
    pub features: bronca_features::Settings,
    pub balance: bronca_resample::Settings,
    pub svm: bronca_svm::Settings,
}

impl Candidate {
    pub fn of(recipe: &Table) -> Result<Self, TuningError> {
        let candidate = Self {
            text: section(recipe, "normalize")?,
            features: section(recipe, "featurize")?,
            balance: section(recipe, "balance")?,
            svm: section(recipe, "train-svm")?,
        };
        candidate.features.selections().map_err(|error| fault("featurize", error))?;
        candidate.svm.check().map_err(|error| fault("train-svm", error))?;
        Ok(candidate)
    }
}

pub(crate) fn section<T: DeserializeOwned + Default>(
    recipe: &Table,
    name: &'static str,
) -> Result<T, TuningError> {
    let Some(section) = recipe.get(name) else { return Ok(T::default()) };
    if !section.is_table() {
        return Err(fault(name, format!("it is {section}; make it a table of settings")));
    }
    section.clone().try_into().map_err(|error| fault(name, error))
}

fn fault(section: &'static str, error: impl ToString) -> TuningError {
    TuningError::Section { section, reason: one_line(error) }
}

/// TOML's errors put the key on a line of its own.
pub(crate) fn one_line(error: impl ToString) -> String {
    error.to_string().trim().replace('\n', " ")
}
