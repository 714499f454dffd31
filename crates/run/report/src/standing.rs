use bronca_metrics::{Bootstrap, HeadResults, Interval, Measures, Metric, paired_p_value};

use crate::published::{self, Published};
use crate::{Evaluation, System};

pub const RESAMPLES: usize = 2_000;
pub const PERMUTATIONS: usize = 10_000;

/// How one system did.
pub struct Standing<'a> {
    pub system: &'a System,
    pub results: Vec<HeadResults>,
    /// Of the whole task.
    pub overall: Estimates,
    pub by_head: Vec<Estimates>,
    /// `None` for the best system itself.
    pub against_best: Option<Comparison>,
    pub published: Option<&'static Published>,
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: Option<f64>,
    pub interval: Option<Interval>,
}

pub struct Estimates([(Metric, Estimate); Metric::ALL.len()]);

/// A system's overall F1 less the best system's, on the same rows.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub difference: Estimate,
    pub p_value: f64,
}

impl Standing<'_> {
    /// Of one head, or with `None` of the whole task.
    pub fn estimate(&self, head: Option<usize>, metric: Metric) -> Estimate {
        let Estimates(all) = head.map_or(&self.overall, |head| &self.by_head[head]);
        all.iter().find(|(of, _)| *of == metric).expect("every metric is estimated").1
    }
}

/// Every system by descending overall F1; ties keep the order given.
pub fn rank<'a>(Evaluation { rows, labels, systems, run }: &'a Evaluation) -> Vec<Standing<'a>> {
    let task = labels.task();
    let f1 = |heads: &[Measures]| Metric::F1.over(task, heads).unwrap_or_default();
    let measure = |results: &[HeadResults]| Vec::from_iter(results.iter().map(|it| it.measures()));
    let mut ranked: Vec<_> =
        systems.iter().map(|system| (system, HeadResults::of(labels, &system.scores))).collect();
    ranked.sort_by(|(_, a), (_, b)| f1(&measure(b)).total_cmp(&f1(&measure(a))));

    let groups: Vec<u32> = rows.iter().map(|row| row.group).collect();
    let answers: Vec<&[HeadResults]> = ranked.iter().map(|(_, results)| &results[..]).collect();
    let observed: Vec<_> = answers.iter().map(|results| measure(results)).collect();
    let bootstrap = Bootstrap::draw(&answers, &groups, RESAMPLES, run.seed);
    let estimate = |statistic: &dyn Fn(&[Vec<Measures>]) -> Option<f64>| Estimate {
        value: statistic(&observed),
        interval: bootstrap.interval(statistic),
    };
    let compare = |place: usize| Comparison {
        difference: estimate(&|systems| Some(f1(&systems[place]) - f1(&systems[0]))),
        p_value: paired_p_value([answers[place], answers[0]], &groups, PERMUTATIONS, run.seed),
    };
    let comparisons = Vec::from_iter((0..ranked.len()).map(|at| (at > 0).then(|| compare(at))));

    let standing = |(place, (system, results)): (usize, (&'a System, Vec<HeadResults>))| {
        let estimates = |heads: std::ops::Range<usize>| {
            let of =
                |metric: Metric| estimate(&|all| metric.over(task, &all[place][heads.clone()]));
            Estimates(Metric::ALL.map(|metric| (metric, of(metric))))
        };
        Standing {
            system,
            results,
            overall: estimates(0..task.width()),
            by_head: (0..task.width()).map(|head| estimates(head..head + 1)).collect(),
            against_best: comparisons[place],
            published: published::for_recipe(&system.name, task),
        }
    };
    ranked.into_iter().enumerate().map(standing).collect()
}
