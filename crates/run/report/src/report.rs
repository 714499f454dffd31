use bronca_artifact::ArtifactError;
use bronca_table::Table;
use bronca_task::Task;

use crate::standing::{self, Standing};
use crate::{Evaluation, System, page, results, terminal};

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("no labelled row was tested: give a test set that has labels")]
    NoRows,
    #[error("there is no system to report on: name at least one recipe")]
    NoSystems,
    #[error("two systems are called `{0}`: give each recipe once, under its own name")]
    SameName(String),
    #[error("`{0}` was trained on other labels than the tested rows have: train it again")]
    OtherTask(String),
    #[error("`{system}` has {found} answers for {rows} rows: score every system on the same rows")]
    Lengths { system: String, found: usize, rows: usize },
    #[error("`{system}` gave a probability of {value}: score the rows again")]
    Probability { system: String, value: f64 },
    #[error(transparent)]
    Publish(#[from] bronca_publish::PublishError),
    #[error("the settings could not be written as a recipe: {0}")]
    Recipe(#[from] toml::ser::Error),
    #[error(transparent)]
    Model(#[from] bronca_model::ModelError),
    #[error(transparent)]
    Artifact(#[from] ArtifactError),
}

/// An evaluation with its metrics, intervals and tests worked out.
pub struct Report<'a> {
    pub(crate) evaluation: &'a Evaluation,
    pub(crate) task: &'a Task,
    /// For each head, the rows of which it does not hold, and those of which it does.
    pub(crate) counts: Vec<[u32; 2]>,
    pub(crate) standings: Vec<Standing<'a>>,
}

impl<'a> Report<'a> {
    pub fn new(evaluation: &'a Evaluation) -> Result<Self, ReportError> {
        check(evaluation)?;
        let labels = &evaluation.labels;
        let (task, counts) = (labels.task(), labels.counts(0..labels.len()));
        Ok(Self { evaluation, task, counts, standings: standing::rank(evaluation) })
    }

    /// A row for each system, the best F1 first.
    pub fn results(&self) -> Table {
        results::table(self)
    }

    /// A row for each system and tested row.
    pub fn predictions(&self) -> Table {
        results::predictions(self.evaluation)
    }

    /// The results as plain text, with their caveats.
    pub fn terminal(&self) -> String {
        terminal::render(self)
    }

    /// One page that holds its styles and plots, runs no script and fetches nothing.
    pub fn html(&self) -> Result<String, ReportError> {
        page::render(self)
    }

    /// The heads that any tested row has a label for.
    pub(crate) fn tested_heads(&self) -> impl Iterator<Item = usize> {
        (0..self.task.width()).filter(|&head| self.counts[head] != [0, 0])
    }

    /// The heads that are shown beside the whole task. A lone label is the whole task.
    pub(crate) fn parts(&self) -> impl Iterator<Item = usize> {
        self.tested_heads().filter(|_| self.task.width() > 1)
    }

    pub(crate) fn has_published(&self) -> bool {
        self.standings.iter().any(|standing| standing.published.is_some())
    }
}

fn check(evaluation: &Evaluation) -> Result<(), ReportError> {
    let Evaluation { labels, systems, .. } = evaluation;
    if systems.is_empty() {
        return Err(ReportError::NoSystems);
    }
    if !(0..labels.len()).any(|row| labels.is_labelled(row)) {
        return Err(ReportError::NoRows);
    }
    for (place, system) in systems.iter().enumerate() {
        if systems[..place].iter().any(|earlier| earlier.name == system.name) {
            return Err(ReportError::SameName(system.name.clone()));
        }
        check_answers(system, evaluation)?;
    }
    Ok(())
}

fn check_answers(system: &System, evaluation: &Evaluation) -> Result<(), ReportError> {
    let (scores, system, rows) = (&system.scores, system.name.clone(), evaluation.rows.len());
    if scores.task != *evaluation.labels.task() {
        return Err(ReportError::OtherTask(system));
    }
    if scores.len() != rows {
        return Err(ReportError::Lengths { system, found: scores.len(), rows });
    }
    match scores.probabilities.iter().find(|value| !(0.0..=1.0).contains(*value)) {
        Some(&value) => Err(ReportError::Probability { system, value }),
        None => Ok(()),
    }
}
