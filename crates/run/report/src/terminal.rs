use bronca_metrics::{Interval, Metric};
use comfy_table::{CellAlignment, Table, presets};
use polars_core::prelude::{DataFrame, PolarsResult};

use crate::{Report, fairness, results, wording};

/// Each cell with its column's heading.
type Cells = Vec<(String, String)>;

/// Drawn with comfy-table, as polars draws its own. Those can only be configured through the
/// environment, and by default hide most of these columns.
pub fn render(report: &Report) -> PolarsResult<String> {
    let frame = results::frame(report)?;
    let table = |head: Option<usize>| {
        let rows = (0..frame.height()).map(|row| cells(report, &frame, row, head));
        PolarsResult::Ok(drawn(rows.collect::<PolarsResult<_>>()?))
    };
    let headline = wording::heading(report.task, None, Metric::F1);
    let mut notes = vec![format!("p is from a paired test of {headline} against the first row.")];
    notes.extend(report.has_published().then(|| wording::PUBLISHED_CAVEAT.into()));
    notes.extend(wording::caveats(report));

    let scope = format!("{}\n{}", wording::source(report), wording::scope(report));
    let mut paragraphs = vec![scope, table(None)?, notes.join("\n")];
    for head in report.parts() {
        paragraphs.push(format!("{}\n{}", wording::head_scope(report, head), table(Some(head))?));
    }
    if let Some(table) = rate_table(report, "fairness", fairness::lines(report)) {
        paragraphs.extend([table, wording::FAIRNESS_CAVEAT.into()]);
    }
    if let Some(table) = rate_table(report, "behaviours passed", fairness::behaviour_lines(report))
    {
        paragraphs.extend([table, wording::BEHAVIOURS_CAVEAT.into()]);
    }
    Ok(paragraphs.join("\n\n"))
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
fn cells(
    report: &Report,
    frame: &DataFrame,
    row: usize,
    head: Option<usize>,
) -> PolarsResult<Cells> {
    let number = |name: &str| PolarsResult::Ok(frame.column(name)?.f64()?.get(row));
    let column = |metric| wording::column(report.task, head, metric);
    let name = frame.column("system")?.str()?.get(row).unwrap_or_default();
    let mut cells = vec![("system".into(), name.to_owned())];
    for &metric in wording::shown_metrics(report.task) {
        let heading = wording::heading(report.task, head, metric);
        cells.push((heading, wording::score(number(&column(metric))?)));
    }
    let bound = |end| number(&format!("{}_{end}", column(Metric::F1)));
    let interval = bound("low")?.zip(bound("high")?).map(|(low, high)| Interval { low, high });
    cells.insert(2, ("95% interval".into(), wording::interval(interval)));
    if head.is_none() {
        cells.push(("p".into(), wording::p_value(number("p_value")?)));
    }
    if report.has_published() {
        cells.push(("published F1".into(), wording::published_score(number("published_f1")?)));
    }
    Ok(cells)
}
