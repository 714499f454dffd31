//! Names, numbers and caveats that the terminal and the page must give alike.

use bronca_metrics::{Interval, Metric};
pub use bronca_publish::wording::{MISSING, percentage, score};
use bronca_task::Task;

use crate::standing::Estimate;
use crate::{Report, System};

const SAMPLE_CAVEAT: &str = "These scores come from the built-in sample, which is model-written \
    and model-labelled: they show only that the pipeline works.";
pub const PUBLISHED_CAVEAT: &str = "Published figures come from another test set, MEX-A3T's own. \
    They give context and do not rank against ours.";
pub const BEHAVIOURS_CAVEAT: &str = "Each kind of behaviour is a few model-written posts, about half \
    of them aggressive, so a guess passes half. A low rate shows a weakness; a high one proves little.";

pub const FAIRNESS_CAVEAT: &str = "The sentences about groups are model-written templates. Many \
    false alarms on them show a bias; few do not show fairness, least of all for the recipes \
    \"fast\" and \"encoder\" and those built on them, which train on sibling templates.";

/// What goes under the table of results.
pub fn notes(report: &Report) -> Vec<String> {
    let published = report.has_published().then(|| PUBLISHED_CAVEAT.to_owned());
    method(report).into_iter().chain(published).chain(caveats(report)).collect()
}

/// What `±` and `p` mean, where they are shown.
pub fn method(report: &Report) -> Vec<String> {
    let seeds =
        format!("Figures are the mean ± the standard deviation over {} seeds.", report.seeds);
    let test = format!(
        "p is from a paired test of {} against {}, corrected for the number of comparisons (Holm).",
        heading(report.task, None, report.metric()),
        report.baseline()
    );
    let notes = [(report.seeds > 1, seeds), (report.standings.len() > 1, test)];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect()
}

/// What follows a recipe's name in the name of one point of a grid.
pub fn variation(varied: &[(String, String)]) -> String {
    varied.iter().map(|(key, value)| format!(" {key}={value}")).collect()
}

/// What a reader must know before trusting any score in this report.
pub fn caveats(report: &Report) -> Vec<String> {
    let sample = report.evaluation.run.is_sample.then(|| SAMPLE_CAVEAT.to_owned());
    let heads = report.task.heads().iter().zip(&report.counts);
    let one_sided = heads.filter_map(|(name, counts)| match counts {
        [0, 0] => Some(format!("No tested row is labelled for `{name}`, so it is not measured.")),
        [0, _] | [_, 0] => Some(format!(
            "For `{name}` the tested rows hold one class only, so AUC is undefined and the other \
             metrics say little."
        )),
        _ => None,
    });
    let cut_short = report.evaluation.systems.iter().filter_map(cut_search);
    sample.into_iter().chain(one_sided).chain(cut_short).collect()
}

fn cut_search(System { name, searches, .. }: &System) -> Option<String> {
    let folds = match (searches.iter().filter(|search| search.out_of_time).count(), searches.len())
    {
        (0, _) => return None,
        (_, 1) => String::new(),
        (cut, all) => format!(" in {cut} of {all} folds"),
    };
    Some(format!(
        "The time budget cut the search of {name} short{folds}: more time, or a faster machine, \
         may find another winner."
    ))
}

pub fn source(report: &Report) -> String {
    match report.evaluation.run.source.as_str() {
        "" => "The corpus does not record the files that it came from.".into(),
        source => format!("Posts (and labels) from {source}"),
    }
}

pub fn scope(report: &Report) -> String {
    let (task, evaluation) = (report.task, report.evaluation);
    let what = match report.counts[..] {
        [[_, members]] => format!(", {members} of them {}", task.heads()[0]),
        _ if task.is_classes() => format!(" in {} classes", task.width()),
        _ => format!(" for {} labels", task.width()),
    };
    format!("{} posts tested{what}: {}", report.first_rows.len(), evaluation.run.split)
}

pub fn head_scope(report: &Report, head: usize) -> String {
    let [others, members] = report.counts[head];
    format!("{}: {members} of {} labelled posts", report.task.heads()[head], members + others)
}

/// Beside a mean over heads, a lone head's mean over its two sides would only confuse.
pub fn shown_metrics(task: &Task) -> &'static [Metric] {
    match task.width() {
        1 => &Metric::ALL,
        _ => &[Metric::F1, Metric::Precision, Metric::Recall, Metric::Accuracy, Metric::Auc],
    }
}

/// A head's name comes first, since a class called `low` would otherwise pass for a bound.
pub fn column(task: &Task, head: Option<usize>, metric: Metric) -> String {
    let stem = metric_column(metric);
    head.map_or(stem.clone(), |head| format!("{}_{stem}", task.heads()[head]))
}

pub fn metric_column(metric: Metric) -> String {
    name(metric).to_lowercase().replace(' ', "_")
}

pub fn heading(task: &Task, head: Option<usize>, metric: Metric) -> String {
    let is_mean = head.is_none() && task.width() > 1 && metric != Metric::Accuracy;
    format!("{}{}", if is_mean { "macro " } else { "" }, name(metric))
}

fn name(metric: Metric) -> &'static str {
    match metric {
        Metric::F1 => "F1",
        Metric::Precision => "precision",
        Metric::Recall => "recall",
        Metric::MacroF1 => "macro F1",
        Metric::Accuracy => "accuracy",
        Metric::Auc => "AUC",
    }
}

/// With the four decimals that the papers print.
pub fn published_score(value: Option<f64>) -> String {
    value.map_or(MISSING.into(), |value| format!("{value:.4}"))
}

pub fn estimate(Estimate { value, deviation, .. }: Estimate) -> String {
    score(value) + &deviation.map_or(String::new(), |it| format!(" ± {}", score(Some(it))))
}

pub fn interval(interval: Option<Interval>) -> String {
    interval.map_or(MISSING.into(), |Interval { low, high }| format!("{low:.3} to {high:.3}"))
}

pub fn p_value(value: Option<f64>) -> String {
    if value.is_some_and(|value| value < 0.001) { "<0.001".into() } else { score(value) }
}
