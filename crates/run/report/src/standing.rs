use bronca_metrics::{Bootstrap, Interval, Metric, Predictions, Scores, paired_p_value};

use crate::published::{self, Published};
use crate::{Evaluation, System};

pub const RESAMPLES: usize = 2_000;
pub const PERMUTATIONS: usize = 10_000;

/// How one system did.
pub struct Standing<'a> {
    pub system: &'a System,
    pub scores: Scores,
    /// `None` for the best system itself.
    pub against_best: Option<Comparison>,
    pub published: Option<&'static Published>,
    intervals: Vec<(Metric, Interval)>,
}

/// A system's F1 less the best system's, on the same rows.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub difference: f64,
    pub interval: Option<Interval>,
    pub p_value: f64,
}

impl Standing<'_> {
    pub fn interval(&self, metric: Metric) -> Option<Interval> {
        self.intervals.iter().find(|(of, _)| *of == metric).map(|&(_, interval)| interval)
    }
}

/// Every system by descending F1; ties keep the order given.
pub fn rank<'a>(evaluation: &'a Evaluation, labels: &[bool]) -> Vec<Standing<'a>> {
    let score = |system| (system, Scores::of(labels, predictions(system)));
    let mut ranked: Vec<(&System, Scores)> = evaluation.systems.iter().map(score).collect();
    ranked.sort_by(|(_, a), (_, b)| b.confusion.f1().total_cmp(&a.confusion.f1()));

    let seed = evaluation.run.seed;
    let groups: Vec<u32> = evaluation.rows.iter().map(|row| row.group).collect();
    let answers: Vec<_> = ranked.iter().map(|(system, _)| predictions(system)).collect();
    let bootstrap = Bootstrap::draw(labels, &groups, &answers, RESAMPLES, seed);

    let compare = |place: usize| {
        let decisions = [answers[place].decisions, answers[0].decisions];
        Comparison {
            difference: ranked[place].1.confusion.f1() - ranked[0].1.confusion.f1(),
            interval: bootstrap.difference(place, 0, Metric::F1),
            p_value: paired_p_value(labels, &groups, decisions, PERMUTATIONS, seed),
        }
    };
    let standing = |(place, &(system, scores)): (usize, &(&'a System, Scores))| {
        let interval = |metric| Some((metric, bootstrap.interval(place, metric)?));
        Standing {
            system,
            scores,
            against_best: (place > 0).then(|| compare(place)),
            published: published::for_recipe(&system.name),
            intervals: Metric::ALL.into_iter().filter_map(interval).collect(),
        }
    };
    ranked.iter().enumerate().map(standing).collect()
}

fn predictions(system: &System) -> Predictions<'_> {
    Predictions { probabilities: &system.probabilities, decisions: &system.decisions }
}
