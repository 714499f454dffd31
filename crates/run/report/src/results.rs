//! The table of results: a row a system.

use bronca_metrics::Metric;
use bronca_table::Table;
use polars_core::prelude::{Column, DataFrame, DataType, PolarsResult};

use crate::standing::Standing;
use crate::{Report, fairness, wording};

/// The one frame that both the stored table and the terminal's are read from.
pub fn frame(report: &Report) -> PolarsResult<DataFrame> {
    let standings = &report.standings;
    let numbers = |name: &str, value: &dyn Fn(&Standing) -> Option<f64>| {
        Column::new(name.into(), standings.iter().map(value).collect::<Vec<_>>())
    };
    let texts = |name: &str, value: for<'a> fn(&'a Standing) -> Option<&'a str>| {
        Column::new(name.into(), standings.iter().map(value).collect::<Vec<_>>())
    };
    let count =
        |name: &str, count: usize| Column::new(name.into(), vec![count as i64; standings.len()]);

    let mut columns = vec![texts("system", |standing| Some(&standing.system.name))];
    for metric in Metric::ALL {
        columns.push(numbers(wording::column(metric), &|standing| standing.scores.get(metric)));
    }
    for metric in Metric::ALL {
        let name = wording::column(metric);
        columns.push(numbers(&format!("{name}_low"), &|s| Some(s.interval(metric)?.low)));
        columns.push(numbers(&format!("{name}_high"), &|s| Some(s.interval(metric)?.high)));
    }
    columns.extend([
        numbers("f1_difference", &|s| Some(s.against_best?.difference)),
        numbers("f1_difference_low", &|s| Some(s.against_best?.interval?.low)),
        numbers("f1_difference_high", &|s| Some(s.against_best?.interval?.high)),
        numbers("p_value", &|s| Some(s.against_best?.p_value)),
        numbers("published_f1", &|s| Some(s.published?.f1)),
        texts("published_test_set", |s| Some(s.published?.test_set)),
        count("rows", report.labels.len()),
        count("aggressive_rows", report.aggressive_rows()),
    ]);
    for measure in fairness::measures(report) {
        columns.push(numbers(measure.column, &|standing| fairness::flagged(standing, measure)));
    }
    let caveats = wording::caveats(report);
    let caveat = (!caveats.is_empty()).then(|| caveats.join(" "));
    columns.push(Column::new("caveat".into(), vec![caveat; standings.len()]));
    DataFrame::new(standings.len(), columns)
}

pub fn table(report: &Report) -> PolarsResult<Table> {
    let mut table = Table::new().with_header(&report.evaluation.run);
    for column in frame(report)?.columns() {
        let name = column.name().as_str();
        table = match column.dtype() {
            DataType::Float64 => table.with_column(name, column.f64()?.iter()),
            DataType::Int64 => table.with_column(name, column.i64()?.iter()),
            _ => table.with_column(name, column.str()?.iter().map(|text| text.map(str::to_owned))),
        };
    }
    Ok(table)
}
