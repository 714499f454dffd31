//! Names, numbers and caveats that the terminal and the page must give alike.

use bronca_metrics::{Interval, Metric};

use crate::Report;

pub const SAMPLE_CAVEAT: &str = "These scores come from the built-in sample, which is model-written \
                                 and model-labelled: they show only that the pipeline works.";
pub const PUBLISHED_CAVEAT: &str = "Published figures come from another test set, the shared \
                                    task's own. They give context and do not rank against ours.";
pub const FAIRNESS_CAVEAT: &str = "The sentences about groups are model-written and model-labelled, \
                                   and no system trains on them. Real posts vary more.";
const ONE_CLASS_CAVEAT: &str =
    "The tested rows hold one class only, so AUC is undefined and the other metrics say little.";
const MISSING: &str = "–";

/// What a reader must know before trusting any score in this report.
pub fn caveats(report: &Report) -> Vec<&'static str> {
    let one_class = [0, report.labels.len()].contains(&report.aggressive_rows());
    let caveats = [(report.evaluation.run.is_sample, SAMPLE_CAVEAT), (one_class, ONE_CLASS_CAVEAT)];
    caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat)).collect()
}

pub fn scope(report: &Report) -> String {
    let (rows, aggressive) = (report.labels.len(), report.aggressive_rows());
    format!("{rows} posts tested, {aggressive} of them aggressive: {}", report.evaluation.run.split)
}

pub fn column(metric: Metric) -> &'static str {
    match metric {
        Metric::F1 => "f1",
        Metric::Precision => "precision",
        Metric::Recall => "recall",
        Metric::MacroF1 => "macro_f1",
        Metric::Accuracy => "accuracy",
        Metric::Auc => "auc",
    }
}

pub fn heading(metric: Metric) -> &'static str {
    match metric {
        Metric::F1 => "F1",
        Metric::Precision => "precision",
        Metric::Recall => "recall",
        Metric::MacroF1 => "macro F1",
        Metric::Accuracy => "accuracy",
        Metric::Auc => "AUC",
    }
}

pub fn score(value: Option<f64>) -> String {
    value.map_or(MISSING.into(), |value| format!("{value:.3}"))
}

pub fn percentage(share: Option<f64>) -> String {
    share.map_or(MISSING.into(), |share| format!("{:.1}%", 100.0 * share))
}

/// With the four decimals that the papers print.
pub fn published_score(value: Option<f64>) -> String {
    value.map_or(MISSING.into(), |value| format!("{value:.4}"))
}

pub fn interval(interval: Option<Interval>) -> String {
    interval.map_or(MISSING.into(), |Interval { low, high }| format!("{low:.3} to {high:.3}"))
}

pub fn p_value(value: Option<f64>) -> String {
    if value.is_some_and(|value| value < 0.001) { "<0.001".into() } else { score(value) }
}
