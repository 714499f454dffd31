//! The table of rates on the sentences about groups: a row a measure, a column a system.

use bronca_fairness::Rate;
use serde::Serialize;

use crate::standing::Standing;
use crate::{Report, wording};

#[derive(Serialize)]
pub struct RateLine {
    pub heading: &'static str,
    pub sentences: usize,
    /// One for each system, the best F1 first.
    pub cells: Vec<String>,
}

/// Those of the first system that has any.
pub fn rates<'a>(report: &Report<'a>) -> &'a [Rate] {
    let mut all = report.evaluation.systems.iter().map(|system| system.fairness.as_slice());
    all.find(|rates| !rates.is_empty()).unwrap_or_default()
}

pub fn flagged(standing: &Standing, like: &Rate) -> Option<f64> {
    let own = standing.system.fairness.iter().find(|rate| rate.measure == like.measure);
    own.map(|rate| rate.flagged)
}

pub fn lines(report: &Report) -> Vec<RateLine> {
    let line = |rate: &Rate| {
        let cell = |standing| wording::percentage(flagged(standing, rate));
        let cells = report.standings.iter().map(cell).collect();
        RateLine { heading: rate.measure.heading, sentences: rate.sentences, cells }
    };
    rates(report).iter().map(line).collect()
}
