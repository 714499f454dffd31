use bronca_metrics::Metric;
use comfy_table::{CellAlignment, Table, presets};

use crate::standing::Standing;
use crate::{Report, fairness, wording};

/// Each cell with its column's heading.
type Cells = Vec<(String, String)>;

pub fn render(report: &Report) -> String {
    let table = |head: Option<usize>| {
        drawn(report.standings.iter().map(|standing| cells(report, standing, head)).collect())
    };
    let headline = wording::heading(report.task, None, Metric::F1);
    let mut notes = vec![format!("p is from a paired test of {headline} against the first row.")];
    notes.extend(report.has_published().then(|| wording::PUBLISHED_CAVEAT.into()));
    notes.extend(wording::caveats(report));

    let scope = format!("{}\n{}", wording::source(report), wording::scope(report));
    let mut paragraphs = vec![scope, table(None), notes.join("\n")];
    for head in report.parts() {
        paragraphs.push(format!("{}\n{}", wording::head_scope(report, head), table(Some(head))));
    }
    if let Some(table) = rate_table(report, "fairness", fairness::lines(report)) {
        paragraphs.extend([table, wording::FAIRNESS_CAVEAT.into()]);
    }
    if let Some(table) = rate_table(report, "behaviours passed", fairness::behaviour_lines(report))
    {
        paragraphs.extend([table, wording::BEHAVIOURS_CAVEAT.into()]);
    }
    paragraphs.join("\n\n")
}

/// There must be a row.
fn drawn(rows: Vec<Cells>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::ASCII_MARKDOWN).set_header(rows[0].iter().map(|(name, _)| name));
    table.add_rows(rows.iter().map(|row| row.iter().map(|(_, cell)| cell)));
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.to_string()
}

fn rate_table(report: &Report, title: &str, lines: Vec<fairness::RateLine>) -> Option<String> {
    let row = |line: fairness::RateLine| {
        let names = report.standings.iter().map(|standing| standing.system.name.clone());
        let measure = (title.into(), line.heading.into());
        let sentences = ("sentences".into(), line.sentences.to_string());
        [measure, sentences].into_iter().chain(names.zip(line.cells)).collect()
    };
    (!lines.is_empty()).then(|| drawn(lines.into_iter().map(row).collect()))
}

/// One system's figures for a head, or with `None` for the whole task.
fn cells(report: &Report, standing: &Standing, head: Option<usize>) -> Cells {
    let mut cells = vec![("system".into(), standing.system.name.clone())];
    for &metric in wording::shown_metrics(report.task) {
        let heading = wording::heading(report.task, head, metric);
        cells.push((heading, wording::score(standing.estimate(head, metric).value)));
    }
    let interval = standing.estimate(head, Metric::F1).interval;
    cells.insert(2, ("95% interval".into(), wording::interval(interval)));
    if head.is_none() {
        let p_value = standing.against_best.map(|comparison| comparison.p_value);
        cells.push(("p".into(), wording::p_value(p_value)));
    }
    if report.has_published() {
        let published = standing.published.map(|published| published.f1);
        cells.push(("published F1".into(), wording::published_score(published)));
    }
    cells
}
