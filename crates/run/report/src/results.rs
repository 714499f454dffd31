//! The stored tables of results and of predictions.

use bronca_metrics::Metric;
use bronca_table::Table;
use bronca_task::{Labels, Scores};

use crate::standing::{Estimate, Figures};
use crate::{Evaluation, Report, fairness, published, wording};

/// A row for each system.
pub fn table(report: &Report) -> Table {
    let standings = || report.standings.iter();
    let mut table = Table::new()
        .with_header(&report.evaluation.run)
        .with_texts("system", standings().map(|it| it.system.name.as_str()));
    for key in report.varied_keys() {
        table = table.with_column(key, standings().map(|it| it.system.value_of(key).cloned()));
    }
    let figures = Vec::from_iter(standings().map(|it| &it.figures));
    let published = || standings().map(|it| published::for_recipe(&it.system.name, report.task));
    table = with_comparisons(with_metrics(table, report, None, &figures), report, &figures)
        .with_column("published_f1", published().map(|it| Some(it?.f1)))
        .with_column("published_test_set", published().map(|it| Some(it?.test_set.to_owned())))
        .with_column("seeds", standings().map(|_| report.seeds as i64))
        .with_column("rows", standings().map(|_| report.first_rows.len() as i64));
    for (name, &[_, members]) in report.task.heads().iter().zip(&report.counts) {
        table = table.with_column(&format!("{name}_rows"), standings().map(|_| i64::from(members)));
    }
    table = with_parts(table, report, &figures);
    for rate in fairness::rates(report) {
        let flagged = standings().map(|standing| fairness::flagged(standing, rate));
        table = table.with_column(rate.measure.column, flagged);
    }
    let caveats = wording::caveats(report);
    let caveat = (!caveats.is_empty()).then(|| caveats.join(" "));
    table.with_column("caveat", standings().map(|_| caveat.clone()))
}

/// A row for each value of each column that the results are split by, and each system.
pub fn slices(report: &Report) -> Table {
    let slices = || report.slices.iter();
    let figures = Vec::from_iter(slices().map(|slice| &slice.figures));
    let table = Table::new()
        .with_texts("column", slices().map(|it| it.column.as_str()))
        .with_texts("value", slices().map(|it| it.value.as_str()))
        .with_texts("system", slices().map(|it| it.figures.system.as_str()))
        .with_column("rows", slices().map(|it| it.rows as i64));
    let table = with_comparisons(with_metrics(table, report, None, &figures), report, &figures);
    with_parts(table, report, &figures)
}

/// A row for each system and amount of training posts.
pub fn learning(report: &Report) -> Table {
    let points = || report.learning.iter();
    let figures = Vec::from_iter(points().map(|point| &point.figures));
    let table = Table::new()
        .with_texts("system", points().map(|it| it.figures.system.as_str()))
        .with_column("training_posts", points().map(|it| it.training_posts as i64));
    with_parts(with_metrics(table, report, None, &figures), report, &figures)
}

fn with_parts(table: Table, report: &Report, rows: &[&Figures]) -> Table {
    report.parts().fold(table, |table, head| with_metrics(table, report, Some(head), rows))
}

fn with_metrics(table: Table, report: &Report, head: Option<usize>, rows: &[&Figures]) -> Table {
    let metrics = head.map_or(&Metric::ALL[..], |_| wording::shown_metrics(report.task));
    metrics.iter().fold(table, |table, &metric| {
        let estimates = Vec::from_iter(rows.iter().map(|row| row.estimate(head, metric)));
        with_estimates(table, &wording::column(report.task, head, metric), &estimates)
    })
}

fn with_comparisons(table: Table, report: &Report, rows: &[&Figures]) -> Table {
    let comparisons = || rows.iter().map(|row| row.comparison);
    let differences = comparisons().map(|it| it.map(|it| it.difference).unwrap_or_default());
    let name = format!("{}_difference", wording::column(report.task, None, report.metric()));
    with_estimates(table, &name, &Vec::from_iter(differences))
        .with_column("p_value", comparisons().map(|it| Some(it?.p_value)))
        .with_column("p_value_corrected", comparisons().map(|it| Some(it?.corrected)))
}

fn with_estimates(table: Table, name: &str, estimates: &[Estimate]) -> Table {
    let each = || estimates.iter();
    table
        .with_column(name, each().map(|it| it.value))
        .with_column(&format!("{name}_low"), each().map(|it| Some(it.interval?.low)))
        .with_column(&format!("{name}_high"), each().map(|it| Some(it.interval?.high)))
        .with_column(&format!("{name}_sd"), each().map(|it| it.deviation))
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
        .with_column(&free("seed"), each_row().map(|row| row.seed.cast_signed()))
        .with_columns_of(&all_scores.to_table(), &score_columns)
        .expect("scores have their task's columns")
}
