use bronca_metrics::{Interval, Metric};
use comfy_table::{CellAlignment, Table, presets};
use polars_core::prelude::{DataFrame, PolarsResult};

use crate::published::PUBLISHED;
use crate::{Report, fairness, results, wording};

/// Drawn with comfy-table, as polars draws its own. Those can only be configured through the
/// environment, and by default hide most of these columns.
pub fn render(report: &Report) -> PolarsResult<String> {
    let frame = results::frame(report)?;
    let rows = (0..frame.height()).map(|row| cells(&frame, row));
    let rows = rows.collect::<PolarsResult<Vec<_>>>()?;
    let headings = rows[0].iter().map(|&(heading, _)| heading).collect();
    let cells = rows.into_iter().map(|row| row.into_iter().map(|(_, cell)| cell).collect());
    let table = drawn(headings, cells.collect());

    let others = PUBLISHED.iter().filter(|published| published.recipe.is_none());
    let others: Vec<_> = others.map(|other| format!("{} {:.4}", other.system, other.f1)).collect();
    let mut lines = vec![
        format!("{}\n\n{table}\n", wording::scope(report)),
        "p is from a paired test of F1 against the first row.".into(),
        wording::PUBLISHED_CAVEAT.into(),
        format!("Also published for 2020: {}.", others.join("; ")),
    ];
    lines.extend(wording::caveats(report).into_iter().map(String::from));
    lines.extend(fairness_table(report));
    Ok(lines.join("\n") + "\n")
}

fn drawn(headings: Vec<&str>, rows: Vec<Vec<String>>) -> Table {
    let mut table = Table::new();
    table.load_preset(presets::ASCII_MARKDOWN).set_header(headings).add_rows(rows);
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}

fn fairness_table(report: &Report) -> Option<String> {
    let lines = Some(fairness::lines(report)).filter(|lines| !lines.is_empty())?;
    let mut headings = vec!["fairness", "sentences"];
    headings.extend(report.standings.iter().map(|standing| standing.system.name.as_str()));
    let row = |line: fairness::Line| {
        [vec![line.heading.to_owned(), line.sentences.to_string()], line.cells].concat()
    };
    let table = drawn(headings, lines.into_iter().map(row).collect());
    Some(format!("\n{table}\n\n{}", wording::FAIRNESS_CAVEAT))
}

/// One system's cells, each with its column's heading.
fn cells(frame: &DataFrame, row: usize) -> PolarsResult<Vec<(&'static str, String)>> {
    let number = |name: &str| PolarsResult::Ok(frame.column(name)?.f64()?.get(row));
    let name = frame.column("system")?.str()?.get(row).unwrap_or_default();
    let mut cells = vec![("system", name.to_owned())];
    for metric in Metric::ALL {
        cells.push((wording::heading(metric), wording::score(number(wording::column(metric))?)));
    }
    let bounds = number("f1_low")?.zip(number("f1_high")?);
    let interval = bounds.map(|(low, high)| Interval { low, high });
    cells.insert(2, ("95% interval", wording::interval(interval)));
    cells.push(("p", wording::p_value(number("p_value")?)));
    cells.push(("published F1", wording::published_score(number("published_f1")?)));
    Ok(cells)
}
