//! Gathers what the templates show. They escape every value but the plots, which escape their own.

mod details;

use bronca_metrics::Metric;
use bronca_publish::{Chart, Colour};
use minijinja::{Value, context};

use crate::standing::{Estimate, RESAMPLES, Standing};
use crate::{Report, ReportError, fairness, plots, published, sheets, wording};

const TEMPLATES: [(&str, &str); 6] = [
    ("report.html", include_str!("../../templates/report.html")),
    ("results.html", include_str!("../../templates/results.html")),
    ("experiments.html", include_str!("../../templates/experiments.html")),
    ("system.html", include_str!("../../templates/system.html")),
    ("head.html", include_str!("../../templates/head.html")),
    ("report.css", include_str!("../../templates/report.css")),
];

pub fn render(report: &Report) -> Result<String, ReportError> {
    let scopes = [None].into_iter().chain(report.parts().map(Some));
    let systems = (0..report.standings.len()).map(|place| system(report, place));
    let by_seed = report.evaluation.rows_by_seed();
    let page = context! {
        run => report.evaluation.run,
        source => wording::source(report),
        scope => wording::scope(report),
        has_folds => report.evaluation.rows.iter().any(|row| row.fold.is_some()),
        caveats => wording::caveats(report),
        has_parts => report.task.width() > 1,
        is_classes => report.task.is_classes(),
        headline => wording::heading(report.task, None, report.metric()),
        baseline => report.baseline(),
        method => wording::method(report),
        seeds => Vec::from_iter(by_seed.iter().map(|rows| report.evaluation.rows[rows[0]].seed)),
        experiments => sheets::experiments(report),
        learning => drawn(plots::learning(report))?,
        doubted => details::doubted_labels(&report.doubted),
        doubted_count => report.doubted.len(),
        published_caveat => report.has_published().then_some(wording::PUBLISHED_CAVEAT),
        resamples => RESAMPLES,
        tables => scopes.map(|head| table(report, head)).collect::<Result<Vec<_>, _>>()?,
        systems => systems.collect::<Result<Vec<_>, _>>()?,
        fairness => fairness::lines(report),
        fairness_caveat => wording::FAIRNESS_CAVEAT,
        behaviours => fairness::behaviour_lines(report),
        behaviours_caveat => wording::BEHAVIOURS_CAVEAT,
    };
    Ok(bronca_publish::render(&TEMPLATES, page)?)
}

/// All systems side by side on one head, or with `None` on the whole task.
fn table(report: &Report, head: Option<usize>) -> Result<Value, ReportError> {
    let metrics = wording::shown_metrics(report.task).iter().copied();
    let row = |standing: &Standing| {
        Vec::from_iter(metrics.clone().map(|metric| shown(standing.figures.estimate(head, metric))))
    };
    let curves = |head| {
        Ok::<_, ReportError>(context! {
            precision_recall => Value::from(plots::precision_recall(report, head).draw()?),
            calibration => Value::from(plots::calibration(report, head).draw()?),
        })
    };
    let lone_head = (report.task.width() == 1).then_some(0);
    let heading = |metric| wording::heading(report.task, head, metric);
    Ok(context! {
        part => head.map(|head| wording::head_scope(report, head)),
        headings => Vec::from_iter(metrics.clone().map(heading)),
        rows => Vec::from_iter(report.standings.iter().map(row)),
        curves => head.or(lone_head).map(curves).transpose()?,
    })
}

fn system(report: &Report, place: usize) -> Result<Value, ReportError> {
    let (standing, colour) = (&report.standings[place], Colour::nth(place));
    let (system, task) = (standing.system, report.task);
    let head = |head: usize| {
        let (results, rows) = (&standing.results[head], &report.evaluation.rows);
        Ok::<_, ReportError>(context! {
            name => task.heads()[head],
            f1 => wording::score(standing.figures.estimate(Some(head), Metric::F1).value),
            confusion => (!task.is_classes()).then(|| details::label_confusion(&task.heads()[head], results)),
            f1_by_threshold => drawn(plots::f1_by_threshold(report, place, head))?,
            features => details::strongest_terms(&system.evidence.terms, head),
            mistakes => [false, true].map(|label| details::confident_mistakes(rows, results, label)),
        })
    };
    let comparison = standing.figures.comparison.map(|comparison| {
        let p_value = wording::p_value(Some(comparison.corrected));
        context! { difference => shown(comparison.difference), p_value }
    });
    let published = published::for_recipe(&system.name, task).map(|published| {
        context! { f1 => wording::published_score(Some(published.f1)), test_set => published.test_set }
    });
    let trials = system.searches.first().map_or(&[][..], |search| &search.trials);
    let labels = &report.evaluation.labels.only(&report.first_rows);
    Ok(context! {
        name => system.name,
        recipe => system.recipe,
        colour => colour.to_string(),
        comparison,
        published,
        confusion => task.is_classes().then(|| details::class_confusion(labels, &system.scores)),
        heads => report.tested_heads().map(head).collect::<Result<Vec<_>, _>>()?,
        loss => drawn(plots::loss(&system.evidence.epochs, colour))?,
        search => drawn(plots::search(&system.searches, colour))?,
        failed_trials => trials.iter().filter(|trial| trial.is_none()).count(),
        winners => Vec::from_iter(system.searches.iter().map(details::winner)),
    })
}

fn drawn(chart: Option<Chart>) -> Result<Option<Value>, ReportError> {
    chart.map(|chart| Ok(chart.draw()?.into())).transpose()
}

fn shown(estimate: Estimate) -> Value {
    context! { value => wording::estimate(estimate), interval => wording::interval(estimate.interval) }
}
