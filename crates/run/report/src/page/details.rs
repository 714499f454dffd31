//! The parts of one system's section.

use std::collections::HashSet;

use bronca_member::WeighedTerm;
use bronca_metrics::{Confusion, HeadResults};
use bronca_publish::{mask, mask_addresses};
use bronca_task::{Labels, Scores};
use minijinja::{Value, context};

use crate::doubts::DoubtedLabel;
use crate::{Row, SearchRecord, wording};

/// How many terms of each sign the page shows.
const STRONGEST_TERMS: usize = 12;
/// How many mistakes of each kind the page shows.
const CONFIDENT_MISTAKES: usize = 5;
const DOUBTED_LABELS: usize = 20;

pub fn label_confusion(name: &str, results: &HeadResults) -> Value {
    let Confusion { true_positives, false_positives, false_negatives, true_negatives } =
        Confusion::of(&results.labels, &results.decisions);
    let counts = [vec![true_positives, false_negatives], vec![false_positives, true_negatives]];
    matrix(&[name.to_owned(), "not".to_owned()], &counts)
}

pub fn class_confusion(labels: &Labels, scores: &Scores) -> Value {
    let names = labels.task().heads();
    let mut counts = vec![vec![0; names.len()]; names.len()];
    for ((row, called), &verdict) in scores.verdicts.indexed_iter() {
        if let Some(class) = labels.class(row) {
            counts[class][called] += u64::from(verdict);
        }
    }
    matrix(names, &counts)
}

/// `counts` go by label, then by verdict. Each cell gets its percentage of the label's rows.
fn matrix(names: &[String], counts: &[Vec<u64>]) -> Value {
    let row = |counts: &Vec<u64>| {
        let rows = counts.iter().sum::<u64>().max(1) as f64;
        let cell = |&count: &u64| context! { count, percent => percent(count as f64, rows) };
        Vec::from_iter(counts.iter().map(cell))
    };
    context! { names, rows => Vec::from_iter(counts.iter().map(row)) }
}

/// Those towards a head, then those away from it; `None` for a system without terms.
pub fn strongest_terms(terms: &[WeighedTerm], head: usize) -> Option<[Vec<Value>; 2]> {
    let mut weighed = Vec::from_iter(terms.iter().map(|term| (term, term.weights[head])));
    weighed.sort_by(|(_, a), (_, b)| b.abs().total_cmp(&a.abs()));
    let strongest = f64::from(weighed.first()?.1.abs());
    let show = |&(term, weight): &(&WeighedTerm, f32)| {
        context! {
            // A space at the edge of a character n-gram is part of it.
            term => mask(&term.term).replace(' ', "␣"),
            family => term.family,
            weight => format!("{weight:+.2}"),
            percent => percent(weight.abs().into(), strongest),
        }
    };
    Some([1.0, -1.0].map(|sign| {
        let of_sign = weighed.iter().filter(|(_, weight)| sign * weight > 0.0);
        of_sign.take(STRONGEST_TERMS).map(show).collect()
    }))
}

/// The wrongly called rows with this label whose probabilities lie furthest from it, one a group.
pub fn confident_mistakes(rows: &[Row], results: &HeadResults, label: bool) -> Vec<Value> {
    let row = |at: usize| &rows[results.rows[at]];
    let is_mistake = |&at: &usize| results.labels[at] == label && results.decisions[at] != label;
    let error = |at: usize| (results.probabilities[at] - f64::from(label)).abs();
    let mut mistakes: Vec<usize> = (0..results.rows.len()).filter(is_mistake).collect();
    mistakes.sort_by(|&a, &b| error(b).total_cmp(&error(a)));
    let mut seen = HashSet::new();
    mistakes.retain(|&at| seen.insert(row(at).group));
    let show = |at: usize| {
        let probability = wording::score(Some(results.probabilities[at]));
        context! { id => mask_addresses(&row(at).id), text => mask(&row(at).text), probability }
    };
    mistakes.into_iter().take(CONFIDENT_MISTAKES).map(show).collect()
}

pub fn doubted_labels(doubted: &[DoubtedLabel]) -> Vec<Value> {
    let show = |DoubtedLabel { row, head, label, probability, conflict }: &DoubtedLabel| {
        context! {
            id => mask_addresses(&row.id),
            text => mask(&row.text),
            head,
            label,
            probability => wording::score(Some(*probability)),
            conflict => conflict.map(|row| mask_addresses(&row.id)),
        }
    };
    doubted.iter().take(DOUBTED_LABELS).map(show).collect()
}

pub fn winner(search: &SearchRecord) -> Value {
    context! {
        settings => search.winner,
        score => wording::score(search.winning_score),
        trials => search.trials.len(),
        out_of_time => search.out_of_time,
    }
}

fn percent(part: f64, whole: f64) -> u8 {
    (100.0 * part / whole).round() as u8
}
