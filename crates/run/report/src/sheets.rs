//! The tables in words, which the terminal, the page and LaTeX each lay out in their own way.

use bronca_metrics::Metric;
use serde::Serialize;

use crate::fairness::RateLine;
use crate::standing::{Figures, Standing};
use crate::{Report, published, wording};

/// Each cell with its column's heading.
type Cells = Vec<(String, String)>;

#[derive(Serialize)]
pub struct Sheet {
    pub title: String,
    pub headings: Vec<String>,
    /// The first columns, which hold names and no figures.
    pub named: usize,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    /// `None` if there is no row.
    fn of(title: String, named: usize, rows: impl Iterator<Item = Cells>) -> Option<Self> {
        let (mut headings, rows): (Vec<_>, Vec<_>) =
            rows.map(|cells| cells.into_iter().unzip()).unzip();
        Some(Self { title, headings: headings.pop()?, named, rows })
    }
}

/// All systems on one head, or with `None` on the whole task.
pub fn results(report: &Report, head: Option<usize>) -> Sheet {
    let row = |Standing { figures, .. }: &Standing| {
        let mut cells = vec![cell("system", &figures.system)];
        cells.extend(headline(report, figures, head));
        let others =
            wording::shown_metrics(report.task).iter().filter(|&&it| it != report.metric());
        cells.extend(others.map(|&metric| measured(report, figures, head, metric)));
        cells.extend(head.is_none().then(|| p_value(figures)));
        if report.has_published() {
            let f1 = published::for_recipe(&figures.system, report.task).map(|it| it.f1);
            cells.push(cell("published F1", wording::published_score(f1)));
        }
        cells
    };
    let title = head.map_or_else(|| wording::scope(report), |it| wording::head_scope(report, it));
    Sheet::of(title, 1, report.standings.iter().map(row)).expect("a report has a system")
}

/// Those that were asked for: a grid's, one for each column split by, and the learning curve.
pub fn experiments(report: &Report) -> Vec<Sheet> {
    let slices = report.evaluation.question.columns.iter().map(|column| slices(report, column));
    [ablation(report)].into_iter().chain(slices).chain([learning(report)]).flatten().collect()
}

/// In the grid's order.
fn ablation(report: &Report) -> Option<Sheet> {
    let keys = report.varied_keys();
    let varied = report.evaluation.systems.iter().filter(|system| !system.varied.is_empty());
    let rows = varied.map(|system| {
        let standing = report.standings.iter().find(|it| it.system.name == system.name);
        let figures = &standing.expect("every system is ranked").figures;
        let recipe = system.name.strip_suffix(&wording::variation(&system.varied));
        let value = |key| system.value_of(key).map_or(wording::MISSING, String::as_str);
        let mut cells = vec![cell("recipe", recipe.unwrap_or(&system.name))];
        cells.extend(keys.iter().map(|&key| cell(key, value(key))));
        cells.extend(headline(report, figures, None).into_iter().chain(compared(figures)));
        cells
    });
    Sheet::of("Ablation".to_owned(), 1 + keys.len(), rows)
}

fn slices(report: &Report, column: &str) -> Option<Sheet> {
    let rows = report.slices.iter().filter(|slice| slice.column == column).map(|slice| {
        let figures = &slice.figures;
        let value = Some(slice.value.as_str()).filter(|it| !it.is_empty()).unwrap_or("(empty)");
        let mut cells = vec![cell(column, value), cell("system", &figures.system)];
        cells.push(cell("posts", slice.rows));
        cells.extend(headline(report, figures, None));
        let second = if report.metric() == Metric::Auc { Metric::F1 } else { Metric::Auc };
        cells.push(measured(report, figures, None, second));
        cells.extend(compared(figures).into_iter().filter(|_| report.standings.len() > 1));
        cells
    });
    Sheet::of(format!("By {column}"), 2, rows)
}

fn learning(report: &Report) -> Option<Sheet> {
    let rows = report.learning.iter().map(|point| {
        let names =
            [cell("system", &point.figures.system), cell("training posts", point.training_posts)];
        names.into_iter().chain(headline(report, &point.figures, None)).collect()
    });
    Sheet::of("Learning curve".to_owned(), 1, rows)
}

pub fn rates(report: &Report, title: &str, lines: Vec<RateLine>) -> Option<Sheet> {
    let rows = lines.into_iter().map(|line| {
        let names = report.standings.iter().map(|standing| standing.system.name.clone());
        let measure = [cell(title, line.heading), cell("sentences", line.sentences)];
        measure.into_iter().chain(names.zip(line.cells)).collect()
    });
    Sheet::of(title.to_owned(), 1, rows)
}

fn cell(heading: &str, value: impl ToString) -> (String, String) {
    (heading.to_owned(), value.to_string())
}

fn measured(
    report: &Report,
    of: &Figures,
    head: Option<usize>,
    metric: Metric,
) -> (String, String) {
    (wording::heading(report.task, head, metric), wording::estimate(of.estimate(head, metric)))
}

fn headline(report: &Report, figures: &Figures, head: Option<usize>) -> [(String, String); 2] {
    let interval = wording::interval(figures.estimate(head, report.metric()).interval);
    [measured(report, figures, head, report.metric()), cell("95% interval", interval)]
}

fn compared(figures: &Figures) -> [(String, String); 2] {
    let difference = figures.comparison.map(|it| it.difference).unwrap_or_default();
    [cell("difference", wording::score(difference.value)), p_value(figures)]
}

fn p_value(figures: &Figures) -> (String, String) {
    cell("p", wording::p_value(figures.comparison.map(|comparison| comparison.corrected)))
}
