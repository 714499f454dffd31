use bronca_member::EpochLosses;
use bronca_metrics::{Bin, Confusion, Cut, HeadResults, cuts, reliability};
use bronca_publish::{Axis, Chart, Colour, Mark, Point};

use crate::{Report, SearchRecord, wording};

const LARGE: (u32, u32) = (520, 340);
const SMALL: (u32, u32) = (380, 230);
/// A curve is thinned to about this many points, so that the page does not grow with the corpus.
const CURVE_POINTS: usize = 400;
const CALIBRATION_BINS: usize = 8;

pub fn precision_recall(report: &Report, head: usize) -> Chart {
    let [others, members] = report.counts[head].map(f64::from);
    let chance = members / (members + others);
    let point = |confusion: Confusion| (confusion.recall(), confusion.precision());
    let mut marks = vec![Mark::Guide([(0.0, chance), (1.0, chance)])];
    let mut dots = Vec::new();
    // The best system is drawn last, on top.
    for (place, standing) in report.standings.iter().enumerate().rev() {
        let (results, colour) = (&standing.results[head], Colour::nth(place));
        let curve = thinned_cuts(results).into_iter().map(|cut| point(cut.confusion));
        marks
            .extend(standing.system.has_probabilities.then(|| Mark::Line(curve.collect(), colour)));
        let own = Confusion::of(&results.labels, &results.decisions);
        dots.push(Mark::Dot { at: point(own), radius: 5.0, colour });
    }
    marks.extend(dots);
    let (x, y) = (Axis::unit("recall"), Axis::unit("precision"));
    Chart {
        title: "Precision and recall".into(),
        size: LARGE,
        x,
        y,
        marks,
        legend: systems(report),
    }
}

pub fn calibration(report: &Report, head: usize) -> Chart {
    let point = |bin: &Bin| (bin.mean_probability, bin.positive_share);
    let mut marks = vec![Mark::Guide([(0.0, 0.0), (1.0, 1.0)])];
    for (place, standing) in
        report.standings.iter().enumerate().rev().filter(|(_, it)| it.system.has_probabilities)
    {
        let HeadResults { labels, probabilities, .. } = &standing.results[head];
        let bins = reliability(labels, probabilities, CALIBRATION_BINS);
        let colour = Colour::nth(place);
        marks.push(Mark::Line(bins.iter().map(point).collect(), colour));
        marks.extend(bins.iter().map(|bin| {
            let share = bin.rows as f64 / labels.len() as f64;
            Mark::Dot { at: point(bin), radius: 1.5 + 8.0 * share.sqrt(), colour }
        }));
    }
    let (x, y) = (Axis::unit("predicted probability"), Axis::unit("share labelled so"));
    Chart { title: "Calibration".into(), size: LARGE, x, y, marks, legend: systems(report) }
}

/// `None` for a class, which no threshold picks, and for a system that gives only verdicts.
pub fn f1_by_threshold(report: &Report, place: usize, head: usize) -> Option<Chart> {
    let (standing, colour) = (&report.standings[place], Colour::nth(place));
    if report.task.is_classes() || !standing.system.has_probabilities {
        return None;
    }
    let results = &standing.results[head];
    let point = |cut: Cut| (cut.threshold, cut.confusion.f1());
    let line = Mark::Line(thinned_cuts(results).into_iter().map(point).collect(), colour);
    let (x, y) = (Axis::unit("threshold on the probability"), Axis::unit("F1"));
    let legend = vec![(standing.system.name.clone(), colour)];
    Some(Chart { title: "F1 by threshold".into(), size: SMALL, x, y, marks: vec![line], legend })
}

/// `None` where there is nothing to plot.
pub fn learning(report: &Report) -> Option<Chart> {
    let (mut marks, mut legend, mut all) = (Vec::new(), Vec::new(), Vec::new());
    for (name, colour) in systems(report) {
        let own = report.learning.iter().filter(|point| point.figures.system == name);
        let points = Vec::from_iter(own.filter_map(|point| {
            Some((
                point.training_posts as f64,
                point.figures.estimate(None, report.metric()).value?,
            ))
        }));
        legend.extend((!points.is_empty()).then_some((name, colour)));
        all.extend(&points);
        marks.extend(points.iter().map(|&at| Mark::Dot { at, radius: 3.5, colour }));
        marks.push(Mark::Line(points, colour));
    }
    let most = report.learning.iter().map(|point| point.training_posts).max()?;
    let metric = wording::heading(report.task, None, report.metric());
    let y = Axis::around(&metric, all.iter().map(|&(_, value): &Point| value));
    let x = Axis::count("training posts", most);
    (!all.is_empty()).then(|| Chart {
        title: "Learning curve".into(),
        size: LARGE,
        x,
        y,
        marks,
        legend,
    })
}

/// `None` where there is nothing to plot.
pub fn loss(epochs: &[EpochLosses], colour: Colour) -> Option<Chart> {
    let training = numbered(epochs.iter().map(|epoch| Some(epoch.training)));
    let validation = numbered(epochs.iter().map(|epoch| Some(epoch.validation)));
    if training.is_empty() {
        return None;
    }
    let y = Axis::around("loss", training.iter().chain(&validation).map(|&(_, loss)| loss));
    let mut marks = Vec::new();
    for (points, colour) in [(training, Colour::GREY), (validation, colour)] {
        marks.extend(points.iter().map(|&at| Mark::Dot { at, radius: 3.0, colour }));
        marks.push(Mark::Line(points, colour));
    }
    let x = Axis::count("epoch", epochs.len());
    let legend = vec![("training rows".into(), Colour::GREY), ("validation rows".into(), colour)];
    Some(Chart { title: "Loss by epoch".into(), size: SMALL, x, y, marks, legend })
}

/// `None` where there is nothing to plot.
pub fn search(searches: &[SearchRecord], colour: Colour) -> Option<Chart> {
    let trials = &searches.first()?.trials;
    let scores = numbered(trials.iter().copied());
    let &first = scores.first()?;
    let mut steps = vec![first];
    let mut best = first.1;
    for &(trial, score) in &scores {
        if score > best {
            steps.extend([(trial, best), (trial, score)]);
            best = score;
        }
    }
    steps.push((trials.len() as f64, best));

    let dot = |&at: &Point| Mark::Dot { at, radius: 2.0, colour: Colour::GREY };
    let marks = scores.iter().map(dot).chain([Mark::Line(steps, colour)]).collect();
    let y = Axis::around("cross-validated F1", scores.iter().map(|&(_, score)| score));
    let x = Axis::count("trial", trials.len());
    let legend = vec![("a trial".into(), Colour::GREY), ("the best so far".into(), colour)];
    Some(Chart { title: "The search's progress".into(), size: SMALL, x, y, marks, legend })
}

fn systems(report: &Report) -> Vec<(String, Colour)> {
    let names = report.standings.iter().map(|standing| standing.system.name.clone());
    names.zip((0..).map(Colour::nth)).collect()
}

fn thinned_cuts(results: &HeadResults) -> Vec<Cut> {
    let cuts = cuts(&results.labels, &results.probabilities);
    cuts.iter().step_by(cuts.len().div_ceil(CURVE_POINTS)).chain(cuts.last()).copied().collect()
}

/// The finite values, each at its position counted from 1.
fn numbered(values: impl Iterator<Item = Option<f64>>) -> Vec<Point> {
    let point = |(position, value): (u32, Option<f64>)| Some((f64::from(position), value?));
    (1..).zip(values).filter_map(point).filter(|(_, value)| value.is_finite()).collect()
}
