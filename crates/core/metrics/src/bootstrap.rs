use rand::Rng;
use rayon::prelude::*;

use crate::ranking::Ranking;
use crate::{Confusion, HeadResults, Measures, generator};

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

/// Several systems' scores on the same resamples, which all heads share. Whole groups are drawn,
/// because a duplicate is no fresh evidence.
pub struct Bootstrap {
    /// By resample, then by system, then by head.
    measures: Vec<Vec<Vec<Measures>>>,
}

impl Bootstrap {
    /// Each system has its results for every head, whose rows are places in `groups`.
    pub fn draw(systems: &[&[HeadResults]], groups: &[u32], resamples: usize, seed: u64) -> Self {
        let (group_of_row, group_count) = bronca_split::renumber(groups);
        let rank = |head: &HeadResults| Ranking::new(&head.labels, &head.probabilities);
        let rankings: Vec<Vec<_>> =
            systems.iter().map(|heads| heads.iter().map(rank).collect()).collect();
        let resample = |round| {
            let mut generator = generator(seed, round);
            let mut draws = vec![0; group_count];
            for _ in 0..group_count {
                draws[generator.random_range(0..group_count)] += 1;
            }
            let measure = |(head, ranking): (&HeadResults, &Ranking)| {
                let copies = |place: usize| draws[group_of_row[head.rows[place]]];
                let confusion = Confusion::weighted(&head.labels, &head.decisions, copies);
                Measures { confusion, auc: ranking.auc(copies) }
            };
            let ranked = systems.iter().zip(&rankings);
            ranked.map(|(heads, ranks)| heads.iter().zip(ranks).map(measure).collect()).collect()
        };
        Self { measures: (0..resamples).into_par_iter().map(resample).collect() }
    }

    /// The interval of any statistic of the measures, which it is given by system and then by head.
    /// Leaves out the resamples on which that is undefined; `None` if that is all of them.
    pub fn interval(
        &self,
        statistic: impl Fn(&[Vec<Measures>]) -> Option<f64>,
    ) -> Option<Interval> {
        Interval::of(self.measures.iter().filter_map(|systems| statistic(systems)))
    }

    /// The two-sided p-value of a difference, from how often its resampled values pass 0.
    pub fn p_value(&self, difference: impl Fn(&[Vec<Measures>]) -> Option<f64>) -> f64 {
        let values = Vec::from_iter(self.measures.iter().filter_map(|systems| difference(systems)));
        let passing = |sign: f64| values.iter().filter(|&value| sign * value >= 0.0).count();
        let rarer = passing(1.0).min(passing(-1.0));
        (2.0 * (rarer + 1) as f64 / (values.len() + 1) as f64).min(1.0)
    }
}
