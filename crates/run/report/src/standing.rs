//! Each system's metrics and intervals, and its comparison with the baseline.

use std::ops::Range;

use bronca_metrics::{Bootstrap, HeadResults, Interval, Measures, Metric, holm, paired_p_value};
use bronca_task::Task;

use crate::{Evaluation, System};

pub const RESAMPLES: usize = 2_000;
const PERMUTATIONS: usize = 10_000;

/// How one system did.
pub struct Standing<'a> {
    pub system: &'a System,
    /// For each head, with the first seed.
    pub results: Vec<HeadResults>,
    pub figures: Figures,
}

pub struct Figures {
    pub system: String,
    /// Of the whole task.
    overall: Estimates,
    by_head: Vec<Estimates>,
    /// `None` for the baseline itself.
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Copy, Default)]
pub struct Estimate {
    /// The mean over the seeds.
    pub value: Option<f64>,
    /// The seeds' sample standard deviation.
    pub deviation: Option<f64>,
    pub interval: Option<Interval>,
}

struct Estimates([(Metric, Estimate); Metric::ALL.len()]);

/// A system's metric less the baseline's, on the same rows.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub difference: Estimate,
    pub p_value: f64,
    /// For the number of comparisons in its table.
    pub corrected: f64,
}

impl Figures {
    /// Of one head, or with `None` of the whole task.
    pub fn estimate(&self, head: Option<usize>, metric: Metric) -> Estimate {
        let Estimates(all) = head.map_or(&self.overall, |head| &self.by_head[head]);
        all.iter().find(|(of, _)| *of == metric).expect("every metric is estimated").1
    }
}

/// Every system, from the best by the question's metric down. Ties keep the order given.
pub fn rank(evaluation: &Evaluation) -> Vec<Standing<'_>> {
    let (sample, question) = (Sample::of(evaluation), &evaluation.question);
    let mut order = Vec::from_iter(0..evaluation.systems.len());
    let headline = |system| sample.headline(system, &sample.observed).unwrap_or(f64::MIN);
    order.sort_by(|&a, &b| headline(b).total_cmp(&headline(a)));
    let is_baseline = |it: &System| Some(&it.name) == question.baseline.as_ref();
    let baseline = evaluation.systems.iter().position(is_baseline).unwrap_or(order[0]);

    let width = evaluation.labels.task().width();
    let standing = |place: usize| {
        let system = &evaluation.systems[place];
        let figures = Figures {
            system: system.name.clone(),
            overall: sample.estimates(place, 0..width),
            by_head: (0..width).map(|head| sample.estimates(place, head..head + 1)).collect(),
            comparison: (place != baseline).then(|| sample.compare(place, baseline)).flatten(),
        };
        Standing { system, results: sample.results[place][..width].to_vec(), figures }
    };
    let mut standings = Vec::from_iter(order.into_iter().map(standing));
    correct(standings.iter_mut().map(|standing| &mut standing.figures));
    standings
}

/// Corrects the p-values for their number.
pub fn correct<'a>(all: impl Iterator<Item = &'a mut Figures>) {
    let comparisons = Vec::from_iter(all.filter_map(|figures| figures.comparison.as_mut()));
    let corrected = holm(&Vec::from_iter(comparisons.iter().map(|it| it.p_value)));
    comparisons.into_iter().zip(corrected).for_each(|(it, corrected)| it.corrected = corrected);
}

/// A value for each seed, from each system's measures. Those go seed by seed, then head by head.
type Statistic<'a> = dyn Fn(&[Vec<Measures>]) -> Option<Vec<f64>> + 'a;

/// The tested rows and their resamples. A post is drawn for all seeds at once.
struct Sample<'a> {
    evaluation: &'a Evaluation,
    groups: Vec<u32>,
    results: Vec<Vec<HeadResults>>,
    observed: Vec<Vec<Measures>>,
    bootstrap: Bootstrap,
}

impl<'a> Sample<'a> {
    fn of(evaluation: &'a Evaluation) -> Self {
        let Evaluation { rows, labels, systems, run, .. } = evaluation;
        let by_seed = Vec::from_iter(evaluation.rows_by_seed().iter().map(|it| labels.only(it)));
        let results = Vec::from_iter(systems.iter().map(|system| {
            Vec::from_iter(
                by_seed.iter().flat_map(|labels| HeadResults::of(labels, &system.scores)),
            )
        }));
        let observed =
            results.iter().map(|heads| heads.iter().map(HeadResults::measures).collect());
        let (observed, groups) =
            (observed.collect(), Vec::from_iter(rows.iter().map(|it| it.group)));
        let answers = Vec::from_iter(results.iter().map(Vec::as_slice));
        let bootstrap = Bootstrap::draw(&answers, &groups, RESAMPLES, run.seed);
        Self { evaluation, groups, results, observed, bootstrap }
    }

    fn by_seed(
        &self,
        system: usize,
        (metric, heads): (Metric, Range<usize>),
        all: &[Vec<Measures>],
    ) -> Option<Vec<f64>> {
        let is_known = metric != Metric::Auc || self.evaluation.systems[system].has_probabilities;
        by_seed(self.evaluation.labels.task(), metric, heads, &all[system]).filter(|_| is_known)
    }

    fn asked(&self) -> (Metric, Range<usize>) {
        (self.evaluation.question.metric, 0..self.evaluation.labels.task().width())
    }

    fn headline(&self, system: usize, all: &[Vec<Measures>]) -> Option<f64> {
        self.by_seed(system, self.asked(), all).map(mean)
    }

    fn estimate(&self, statistic: &Statistic) -> Estimate {
        let Some(values) = statistic(&self.observed) else { return Estimate::default() };
        let interval = self.bootstrap.interval(|all| statistic(all).map(mean));
        Estimate { deviation: deviation(&values), value: Some(mean(values)), interval }
    }

    fn estimates(&self, system: usize, heads: Range<usize>) -> Estimates {
        let of = |metric| self.estimate(&|all| self.by_seed(system, (metric, heads.clone()), all));
        Estimates(Metric::ALL.map(|metric| (metric, of(metric))))
    }

    /// `None` if either lacks the metric.
    fn compare(&self, system: usize, baseline: usize) -> Option<Comparison> {
        let differences = |all: &[Vec<Measures>]| {
            let [own, other] = [system, baseline].map(|it| self.by_seed(it, self.asked(), all));
            Some(own?.into_iter().zip(other?).map(|(own, other)| own - other).collect())
        };
        let difference = Some(self.estimate(&differences)).filter(|it| it.value.is_some())?;
        let (task, (metric, heads)) = (self.evaluation.labels.task(), self.asked());
        let p_value = if metric == Metric::Auc {
            // Two systems' probabilities have different scales, so they cannot change sides.
            self.bootstrap.p_value(|all| differences(all).map(mean))
        } else {
            let statistic =
                |it: &[Measures]| by_seed(task, metric, heads.clone(), it).map_or(0.0, mean);
            let pair = [system, baseline].map(|it| self.results[it].as_slice());
            paired_p_value(pair, &statistic, &self.groups, PERMUTATIONS, self.evaluation.run.seed)
        };
        Some(Comparison { difference, p_value, corrected: p_value })
    }
}

fn by_seed(task: &Task, metric: Metric, heads: Range<usize>, all: &[Measures]) -> Option<Vec<f64>> {
    all.chunks(task.width()).map(|of_seed| metric.over(task, &of_seed[heads.clone()])).collect()
}

fn mean(values: Vec<f64>) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn deviation(values: &[f64]) -> Option<f64> {
    let centre = mean(values.to_vec());
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}
