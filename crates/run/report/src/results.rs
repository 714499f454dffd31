//! The two stored tables: results, with a row a system, and predictions.

use bronca_metrics::Metric;
use bronca_table::{Cell, Table};
use bronca_task::{Labels, Scores};

use crate::standing::{Estimate, Standing};
use crate::{Evaluation, Report, fairness, wording};

pub fn table(report: &Report) -> Table {
    let standings = &report.standings;
    let numbers = |name: &str, value: &dyn Fn(&Standing) -> Option<f64>| {
        (name.to_owned(), Cell::to_array(standings.iter().map(value)))
    };
    let texts = |name: &str, value: for<'a> fn(&'a Standing) -> Option<&'a str>| {
        (name.to_owned(), Cell::to_array(standings.iter().map(|it| value(it).map(str::to_owned))))
    };
    let count =
        |name: &str, count: i64| (name.to_owned(), Cell::to_array(standings.iter().map(|_| count)));
    let estimated = |name: &str, estimate: &dyn Fn(&Standing) -> Option<Estimate>| {
        [
            numbers(name, &|s| estimate(s)?.value),
            numbers(&format!("{name}_low"), &|s| Some(estimate(s)?.interval?.low)),
            numbers(&format!("{name}_high"), &|s| Some(estimate(s)?.interval?.high)),
        ]
    };
    let metric_columns = |head: Option<usize>, metrics: &[Metric]| {
        let (mut values, mut bounds) = (Vec::new(), Vec::new());
        for &metric in metrics {
            let name = wording::column(report.task, head, metric);
            let [value, low, high] = estimated(&name, &|s| Some(s.estimate(head, metric)));
            values.push(value);
            bounds.extend([low, high]);
        }
        [values, bounds].concat()
    };

    let mut columns = vec![texts("system", |standing| Some(&standing.system.name))];
    columns.extend(metric_columns(None, &Metric::ALL));
    columns.extend(estimated("f1_difference", &|s| Some(s.against_best?.difference)));
    columns.extend([
        numbers("p_value", &|s| Some(s.against_best?.p_value)),
        numbers("published_f1", &|s| Some(s.published?.f1)),
        texts("published_test_set", |s| Some(s.published?.test_set)),
        count("rows", report.evaluation.rows.len() as i64),
    ]);
    for (name, &[_, members]) in report.task.heads().iter().zip(&report.counts) {
        columns.push(count(&format!("{name}_rows"), members.into()));
    }
    for head in report.parts() {
        columns.extend(metric_columns(Some(head), wording::shown_metrics(report.task)));
    }
    for rate in fairness::rates(report) {
        columns.push(numbers(rate.measure.column, &|standing| fairness::flagged(standing, rate)));
    }
    let caveats = wording::caveats(report);
    let caveat = (!caveats.is_empty()).then(|| caveats.join(" "));
    columns.push(("caveat".into(), Cell::to_array(standings.iter().map(|_| caveat.clone()))));
    let table = Table::new().with_header(&report.evaluation.run);
    columns.into_iter().fold(table, |table, (name, array)| table.with_array(&name, array))
}

pub fn predictions(Evaluation { rows, labels, systems, .. }: &Evaluation) -> Table {
    let task = labels.task();
    let mut all_labels = Labels::new(task);
    let mut all_scores = Scores::blank(task, systems.len() * rows.len());
    for system in systems {
        all_scores.set_rows(all_labels.len()..all_labels.len() + rows.len(), &system.scores);
        all_labels.append(labels);
    }
    let score_columns = task.score_columns();
    let score_columns = Vec::from_iter(score_columns.iter().map(|(name, _)| name.as_str()));
    // A label's verdicts have its name in every table, even if that is `group`.
    let free =
        |name| if score_columns.contains(&name) { format!("row_{name}") } else { name.into() };

    let each_row = || systems.iter().flat_map(|_| rows);
    let names = systems.iter().flat_map(|system| rows.iter().map(|_| system.name.as_str()));
    let posts = Table::new()
        .with_texts(&free("system"), names)
        .with_texts("id", each_row().map(|row| row.id.as_str()))
        .with_texts("text", each_row().map(|row| row.text.as_str()));
    all_labels
        .add_columns(posts, 0..all_labels.len())
        .with_column(&free("group"), each_row().map(|row| row.group))
        .with_column(&free("fold"), each_row().map(|row| row.fold))
        .with_columns_of(&all_scores.to_table(), &score_columns)
        .expect("scores have their task's columns")
}
