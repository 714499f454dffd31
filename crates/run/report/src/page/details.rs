//! The parts of one system's section.

use std::collections::HashSet;

use bronca_metrics::Confusion;
use minijinja::{Value, context};

use crate::{Feature, Row, System, wording};

/// How many features of each sign the page shows.
pub const STRONGEST_FEATURES: usize = 12;
/// How many mistakes of each kind the page shows.
const CONFIDENT_MISTAKES: usize = 5;

/// By label, then by decision, aggressive first; each cell with its percentage of the label's rows.
pub fn confusion(confusion: Confusion) -> [[Value; 2]; 2] {
    let Confusion { true_positives, false_positives, false_negatives, true_negatives } = confusion;
    [[true_positives, false_negatives], [false_positives, true_negatives]].map(|counts| {
        let rows = (counts[0] + counts[1]).max(1) as f64;
        counts.map(|count| context! { count, percent => percent(count as f64, rows) })
    })
}

/// Those towards aggressive, then those away from it; `None` for a system without features.
pub fn strongest_features(system: &System) -> Option<[Vec<Value>; 2]> {
    let mut features: Vec<&Feature> = system.features.iter().collect();
    features.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
    let strongest = f64::from(features.first()?.weight.abs());
    let show = |feature: &&Feature| {
        context! {
            // A space at the edge of a character n-gram is part of it.
            term => feature.term.replace(' ', "␣"),
            family => feature.family,
            weight => format!("{:+.2}", feature.weight),
            percent => percent(feature.weight.abs().into(), strongest),
        }
    };
    Some([1.0, -1.0].map(|sign| {
        let of_sign = features.iter().filter(|feature| sign * feature.weight > 0.0);
        of_sign.take(STRONGEST_FEATURES).map(show).collect()
    }))
}

/// The wrongly called rows with this label whose probabilities lie furthest from it, one a group.
pub fn confident_mistakes(rows: &[Row], system: &System, label: bool) -> Vec<Value> {
    let is_mistake = |&row: &usize| rows[row].label == label && system.decisions[row] != label;
    let error = |row: usize| (system.probabilities[row] - f64::from(label)).abs();
    let mut mistakes: Vec<usize> = (0..rows.len()).filter(is_mistake).collect();
    mistakes.sort_by(|&a, &b| error(b).total_cmp(&error(a)));
    let mut seen = HashSet::new();
    mistakes.retain(|&row| seen.insert(rows[row].group));
    let show = |row: usize| {
        let probability = wording::score(Some(system.probabilities[row]));
        context! { id => rows[row].id, text => rows[row].text, probability }
    };
    mistakes.into_iter().take(CONFIDENT_MISTAKES).map(show).collect()
}

fn percent(part: f64, whole: f64) -> u8 {
    (100.0 * part / whole).round() as u8
}
