//! The table of rates on the sentences about groups: a row a measure, a column a system.

use serde::Serialize;

use crate::standing::Standing;
use crate::{Rate, Report, wording};

#[derive(Serialize)]
pub struct Line {
    pub heading: &'static str,
    pub sentences: usize,
    /// One for each system, the best F1 first.
    pub cells: Vec<String>,
}

/// The measures of the first system that has any.
pub fn measures<'a>(report: &Report<'a>) -> &'a [Rate] {
    let mut all = report.evaluation.systems.iter().map(|system| system.fairness.as_slice());
    all.find(|rates| !rates.is_empty()).unwrap_or_default()
}

pub fn flagged(standing: &Standing, measure: &Rate) -> Option<f64> {
    let own = standing.system.fairness.iter().find(|rate| rate.column == measure.column);
    own.map(|rate| rate.flagged)
}

pub fn lines(report: &Report) -> Vec<Line> {
    let line = |measure: &Rate| {
        let cell = |standing| wording::percentage(flagged(standing, measure));
        let cells = report.standings.iter().map(cell).collect();
        Line { heading: measure.heading, sentences: measure.sentences, cells }
    };
    measures(report).iter().map(line).collect()
}
