use rand::Rng;
use rayon::prelude::*;

use crate::ranking::Ranking;
use crate::{Confusion, Metric, Predictions, Measures, generator};

/// The central 95% of a statistic's resampled values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        values.sort_unstable_by(f64::total_cmp);
        let last = values.len().checked_sub(1)?;
        let tail = (0.025 * last as f64).round() as usize;
        Some(Self { low: values[tail], high: values[last - tail] })
    }
}

/// Several systems' scores on the same resamples. Whole groups are drawn, because a duplicate is
/// no fresh evidence.
pub struct Bootstrap {
    /// By resample, then by system.
    scores: Vec<Vec<Measures>>,
}

impl Bootstrap {
    pub fn draw(
        labels: &[bool],
        groups: &[u32],
        systems: &[Predictions],
        resamples: usize,
        seed: u64,
    ) -> Self {
        assert_eq!(labels.len(), groups.len(), "one group for each label");
        let (group_of_row, group_count) = bronca_split::renumber(groups);
        let rankings: Vec<_> =
            systems.iter().map(|system| Ranking::new(labels, system.probabilities)).collect();
        let resample = |round| {
            let mut generator = generator(seed, round);
            let mut draws = vec![0; group_count];
            for _ in 0..group_count {
                draws[generator.random_range(0..group_count)] += 1;
            }
            let copies = |row: usize| draws[group_of_row[row]];
            let score = |(system, ranking): (&Predictions, &Ranking)| Measures {
                confusion: Confusion::weighted(labels, system.decisions, copies),
                auc: ranking.auc(copies),
            };
            systems.iter().zip(&rankings).map(score).collect()
        };
        Self { scores: (0..resamples).into_par_iter().map(resample).collect() }
    }

    /// Leaves out the resamples on which the metric is undefined; `None` if that is all of them.
    pub fn interval(&self, system: usize, metric: Metric) -> Option<Interval> {
        Interval::of(self.scores.iter().filter_map(|scores| scores[system].get(metric)))
    }

    /// The interval of `system`'s metric less `other`'s.
    pub fn difference(&self, system: usize, other: usize, metric: Metric) -> Option<Interval> {
        let difference =
            |scores: &Vec<Measures>| Some(scores[system].get(metric)? - scores[other].get(metric)?);
        Interval::of(self.scores.iter().filter_map(difference))
    }
}
