use bronca_svm::Sections;
use serde::de::DeserializeOwned;
use toml::Table;

use crate::SearchError;

/// The sections over which a space may range.
pub(crate) const SECTIONS: [&str; 4] = ["normalize", "featurize", "balance", "train-svm"];

/// The settings of one trial.
pub(crate) fn candidate(recipe: &Table) -> Result<Sections, SearchError> {
    let candidate = Sections {
        normalize: section(recipe, "normalize")?,
        featurize: section(recipe, "featurize")?,
        balance: section(recipe, "balance")?,
        train: section(recipe, "train-svm")?,
    };
    candidate.featurize.selections().map_err(|error| fault("featurize", error))?;
    candidate.train.check().map_err(|error| fault("train-svm", error))?;
    Ok(candidate)
}

pub(crate) fn section<T: DeserializeOwned + Default>(
    recipe: &Table,
    name: &'static str,
) -> Result<T, SearchError> {
    let Some(section) = recipe.get(name) else { return Ok(T::default()) };
    if !section.is_table() {
        return Err(fault(name, format!("it is {section}; make it a table of settings")));
    }
    section.clone().try_into().map_err(|error| fault(name, error))
}

fn fault(section: &'static str, error: impl ToString) -> SearchError {
    SearchError::Section { section, reason: one_line(error) }
}

/// TOML's errors put the key on a line of its own.
pub(crate) fn one_line(error: impl ToString) -> String {
    error.to_string().trim().replace('\n', " ")
}
