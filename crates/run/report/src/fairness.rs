//! The tables of rates on the built-in sentences: a row a measure, a column a system.

use bronca_fairness::{PassRate, Rate};
use serde::Serialize;

use crate::standing::Standing;
use crate::{Report, wording};

#[derive(Serialize)]
pub struct RateLine {
    pub heading: &'static str,
    pub sentences: usize,
    /// One for each system, the best first.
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

/// The same for the suite of behaviours, with a row for each kind.
pub fn behaviour_lines(report: &Report) -> Vec<RateLine> {
    let line = |like: &PassRate| {
        let cell = |standing: &Standing| {
            let own = standing.system.behaviours.iter().find(|rate| rate.kind == like.kind);
            wording::percentage(own.map(|rate| rate.passed))
        };
        let cells = report.standings.iter().map(cell).collect();
        RateLine { heading: like.kind, sentences: like.sentences, cells }
    };
    let mut all = report.evaluation.systems.iter().map(|system| &system.behaviours);
    all.find(|rates| !rates.is_empty()).into_iter().flatten().map(line).collect()
}
