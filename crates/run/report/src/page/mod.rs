//! Gathers what the templates show. They escape every value but the plots, which hold no text of
//! the user's: legends are written by the templates.

mod chart;
mod details;
mod plots;

use bronca_metrics::Metric;
use minijinja::{Environment, UndefinedBehavior, Value, context};

pub use details::STRONGEST_FEATURES;

use crate::published::PUBLISHED;
use crate::standing::{PERMUTATIONS, RESAMPLES, Standing};
use crate::{Report, ReportError, fairness, wording};

const TEMPLATES: [(&str, &str); 4] = [
    ("report.html", include_str!("../../templates/report.html")),
    ("results.html", include_str!("../../templates/results.html")),
    ("system.html", include_str!("../../templates/system.html")),
    ("report.css", include_str!("../../templates/report.css")),
];

pub fn render(report: &Report) -> Result<String, ReportError> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    let systems = (0..report.standings.len()).map(|place| system(report, place));
    let page = context! {
        run => report.evaluation.run,
        scope => wording::scope(report),
        caveats => wording::caveats(report),
        published_caveat => wording::PUBLISHED_CAVEAT,
        headings => Metric::ALL.map(wording::heading),
        resamples => RESAMPLES,
        permutations => PERMUTATIONS,
        systems => systems.collect::<Result<Vec<_>, _>>()?,
        published => published(report),
        fairness => fairness::lines(report),
        fairness_caveat => wording::FAIRNESS_CAVEAT,
        precision_recall => plots::precision_recall(report)?,
        calibration => plots::calibration(report)?,
    };
    Ok(environment.get_template("report.html")?.render(page)?)
}

fn system(report: &Report, place: usize) -> Result<Value, ReportError> {
    let standing = &report.standings[place];
    let (system, rows) = (standing.system, &report.evaluation.rows);
    let metric = |metric| {
        let interval = wording::interval(standing.interval(metric));
        context! { value => wording::score(standing.scores.get(metric)), interval }
    };
    let colour = chart::colour(place);
    Ok(context! {
        name => system.name,
        recipe => system.recipe,
        colour => format!("#{:02x}{:02x}{:02x}", colour.0, colour.1, colour.2),
        metrics => Metric::ALL.map(metric),
        against_best => against_best(standing),
        published => wording::published_score(standing.published.map(|published| published.f1)),
        confusion => details::confusion(standing.scores.confusion),
        features => details::strongest_features(system),
        mistakes => [false, true].map(|label| details::confident_mistakes(rows, system, label)),
        f1_by_threshold => plots::f1_by_threshold(&report.labels, &system.probabilities, colour)?,
        loss => plots::loss(&system.epochs, colour)?,
        search => plots::search(&system.trials, colour)?,
        failed_trials => system.trials.iter().filter(|trial| trial.is_none()).count(),
    })
}

fn against_best(standing: &Standing) -> Option<Value> {
    standing.against_best.map(|comparison| {
        context! {
            difference => wording::score(Some(comparison.difference)),
            interval => wording::interval(comparison.interval),
            p_value => wording::p_value(Some(comparison.p_value)),
        }
    })
}

fn published(report: &Report) -> Vec<Value> {
    let mut rows = Vec::new();
    for published in &PUBLISHED {
        let ours = report.standings.iter().find(|s| published.recipe == Some(&s.system.name));
        rows.push(context! {
            system => published.system,
            test_set => published.test_set,
            f1 => wording::published_score(Some(published.f1)),
            recipe => ours.map(|standing| &standing.system.name),
            ours => wording::score(ours.map(|standing| standing.scores.confusion.f1())),
        });
    }
    rows
}
