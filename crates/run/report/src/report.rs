use bronca_table::Table;

use crate::standing::{self, Standing};
use crate::{Evaluation, Row, System, page, results, terminal};

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("no labelled row was tested: give a test set that has labels")]
    NoRows,
    #[error("there is no system to report on: name at least one recipe")]
    NoSystems,
    #[error("two systems are called `{0}`: give each recipe once, under its own name")]
    SameName(String),
    #[error("`{system}` has {found} answers for {rows} rows: score every system on the same rows")]
    Lengths { system: String, found: usize, rows: usize },
    #[error("`{system}` gave a probability of {value}: score the rows again")]
    Probability { system: String, value: f64 },
    #[error("the result table could not be built: {0}")]
    Frame(#[from] polars_core::error::PolarsError),
    #[error("a plot could not be drawn: {0}")]
    Plot(#[from] plotters::drawing::DrawingAreaErrorKind<std::io::Error>),
    #[error("the page could not be filled in: {0}")]
    Template(#[from] minijinja::Error),
}

/// An evaluation with its metrics, intervals and tests worked out.
pub struct Report<'a> {
    pub(crate) evaluation: &'a Evaluation,
    pub(crate) labels: Vec<bool>,
    pub(crate) standings: Vec<Standing<'a>>,
}

impl<'a> Report<'a> {
    pub fn new(evaluation: &'a Evaluation) -> Result<Self, ReportError> {
        check(evaluation)?;
        let labels: Vec<bool> = evaluation.rows.iter().map(|row| row.label).collect();
        Ok(Self { evaluation, standings: standing::rank(evaluation, &labels), labels })
    }

    /// A row for each system, the best F1 first.
    pub fn results(&self) -> Result<Table, ReportError> {
        Ok(results::table(self)?)
    }

    /// A row for each system and tested row.
    pub fn predictions(&self) -> Table {
        let Evaluation { rows, systems, .. } = self.evaluation;
        let each_row = || systems.iter().flat_map(|_| rows);
        let names = systems.iter().flat_map(|system| rows.iter().map(|_| system.name.as_str()));
        Table::new()
            .with_texts("system", names)
            .with_texts("id", each_row().map(|row| row.id.as_str()))
            .with_texts("text", each_row().map(|row| row.text.as_str()))
            .with_column("label", each_row().map(|row| i8::from(row.label)))
            .with_column("group", each_row().map(|row| row.group))
            .with_column("fold", each_row().map(|row| row.fold))
            .with_column("probability", systems.iter().flat_map(|s| &s.probabilities).copied())
            .with_column("aggressive", systems.iter().flat_map(|s| &s.decisions).copied())
    }

    /// The results as plain text, with their caveats.
    pub fn terminal(&self) -> Result<String, ReportError> {
        Ok(terminal::render(self)?)
    }

    /// One page that holds its styles and plots, runs no script and fetches nothing.
    pub fn html(&self) -> Result<String, ReportError> {
        page::render(self)
    }

    pub(crate) fn aggressive_rows(&self) -> usize {
        self.labels.iter().filter(|&&label| label).count()
    }
}

fn check(Evaluation { rows, systems, .. }: &Evaluation) -> Result<(), ReportError> {
    if systems.is_empty() {
        return Err(ReportError::NoSystems);
    }
    if rows.is_empty() {
        return Err(ReportError::NoRows);
    }
    for (place, system) in systems.iter().enumerate() {
        if systems[..place].iter().any(|earlier| earlier.name == system.name) {
            return Err(ReportError::SameName(system.name.clone()));
        }
        check_answers(system, rows)?;
    }
    Ok(())
}

fn check_answers(system: &System, rows: &[Row]) -> Result<(), ReportError> {
    let lengths = [system.probabilities.len(), system.decisions.len()];
    if let Some(found) = lengths.into_iter().find(|&length| length != rows.len()) {
        return Err(ReportError::Lengths { system: system.name.clone(), found, rows: rows.len() });
    }
    match system.probabilities.iter().find(|value| !(0.0..=1.0).contains(*value)) {
        Some(&value) => Err(ReportError::Probability { system: system.name.clone(), value }),
        None => Ok(()),
    }
}
