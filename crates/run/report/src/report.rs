use bronca_artifact::ArtifactError;
use bronca_metrics::Metric;
use bronca_publish::Svg;
use bronca_table::Table;
use bronca_task::Task;

use crate::breakdown::{self, Progress, Slice};
use crate::doubts::{self, DoubtedLabel};
use crate::standing::{self, Standing};
use crate::{Evaluation, Question, System, figures, latex, page, published, results, terminal};

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("no labelled row was tested: give a test set that has labels")]
    NoRows,
    #[error("there is no system to report on: name at least one recipe")]
    NoSystems,
    #[error("two systems are called `{0}`: give each recipe once, under its own name")]
    SameName(String),
    #[error("--baseline `{name}` is none of the systems: choose from {known}")]
    NoBaseline { name: String, known: String },
    #[error(
        "`{0}` was trained on other labels than the tested rows have: name its own with --label-column"
    )]
    OtherTask(String),
    #[error("`{system}` has {found} answers for {rows} rows: score every system on the same rows")]
    Lengths { system: String, found: usize, rows: usize },
    #[error("`{system}` gave a probability of {value}: score the rows again")]
    Probability { system: String, value: f64 },
    #[error("cannot make the folder {0}")]
    Folder(std::path::PathBuf, #[source] std::io::Error),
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
    pub(crate) seeds: usize,
    /// The places of the first seed's rows, which the counts and the plots are of.
    pub(crate) first_rows: Vec<usize>,
    /// For each head, the rows of which it does not hold, and those of which it does.
    pub(crate) counts: Vec<[u32; 2]>,
    pub(crate) standings: Vec<Standing<'a>>,
    pub(crate) slices: Vec<Slice>,
    pub(crate) learning: Vec<Progress>,
    pub(crate) doubted: Vec<DoubtedLabel<'a>>,
}

impl<'a> Report<'a> {
    pub fn new(evaluation: &'a Evaluation) -> Result<Self, ReportError> {
        check(evaluation)?;
        let (labels, mut by_seed) = (&evaluation.labels, evaluation.rows_by_seed());
        let mut report = Self {
            evaluation,
            task: labels.task(),
            seeds: by_seed.len(),
            counts: labels.counts(by_seed[0].iter().copied()),
            first_rows: by_seed.swap_remove(0),
            standings: standing::rank(evaluation),
            slices: Vec::new(),
            learning: breakdown::learning(evaluation),
            doubted: doubts::doubted(evaluation),
        };
        report.slices = breakdown::slices(evaluation, report.baseline());
        Ok(report)
    }

    /// A row for each system, the best first.
    pub fn results(&self) -> Table {
        results::table(self)
    }

    /// A row for each system and tested row.
    pub fn predictions(&self) -> Table {
        results::predictions(self.evaluation)
    }

    /// A row for each value of each column that the results are split by, and each system.
    pub fn results_by(&self) -> Table {
        results::slices(self)
    }

    /// A row for each system and amount of training posts.
    pub fn learning_curve(&self) -> Table {
        results::learning(self)
    }

    /// The likeliest wrong labels, the most doubtful first.
    pub fn doubted_labels(&self) -> Table {
        doubts::table(&self.doubted)
    }

    /// A whole document with the tables.
    pub fn latex(&self) -> String {
        latex::render(self)
    }

    /// Each of the page's plots, with a name for its file.
    pub fn figures(&self) -> Result<Vec<(String, Svg)>, ReportError> {
        figures::all(self).into_iter().map(|(name, chart)| Ok((name, chart.draw()?))).collect()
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
        let mut systems = self.evaluation.systems.iter();
        systems.any(|system| published::for_recipe(&system.name, self.task).is_some())
    }

    pub(crate) fn metric(&self) -> Metric {
        self.evaluation.question.metric
    }

    pub(crate) fn baseline(&self) -> &'a str {
        self.evaluation.question.baseline.as_ref().unwrap_or(&self.standings[0].system.name)
    }

    /// Those of a grid, in its order.
    pub(crate) fn varied_keys(&self) -> Vec<&'a str> {
        let mut keys = Vec::new();
        for (key, _) in self.evaluation.systems.iter().flat_map(|system| &system.varied) {
            if !keys.contains(&key.as_str()) {
                keys.push(key.as_str());
            }
        }
        keys
    }
}

impl Question {
    /// Can be asked before any training, of the names that the systems will have.
    pub fn check(&self, systems: &[&str]) -> Result<(), ReportError> {
        if systems.is_empty() {
            return Err(ReportError::NoSystems);
        }
        if let Some(at) = (0..systems.len()).find(|&at| systems[..at].contains(&systems[at])) {
            return Err(ReportError::SameName(systems[at].to_owned()));
        }
        match self.baseline.clone().filter(|name| !systems.contains(&name.as_str())) {
            Some(name) => Err(ReportError::NoBaseline { name, known: systems.join(", ") }),
            None => Ok(()),
        }
    }
}

fn check(evaluation: &Evaluation) -> Result<(), ReportError> {
    let Evaluation { labels, systems, question, .. } = evaluation;
    question.check(&Vec::from_iter(systems.iter().map(|system| system.name.as_str())))?;
    if !(0..labels.len()).any(|row| labels.is_labelled(row)) {
        return Err(ReportError::NoRows);
    }
    systems.iter().try_for_each(|system| check_answers(system, evaluation))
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
