//! Decides which labels mean aggressive, and never guesses.

use std::collections::HashMap;

use arrow_array::StringArray;

use crate::error::{Problem, excerpt};
use crate::names::fold;

const YES: &[&str] = &["1", "s", "si", "t", "true", "verdadero", "y", "yes"];
const NO: &[&str] = &["0", "f", "false", "falso", "n", "no"];
#[rustfmt::skip]
const AGGRESSIVE: &[&str] = &[
    "aggressive", "agresiva", "agresivo", "agressive", "ofensiva", "ofensivo", "offensive",
];
const NEGATIONS: &[&str] = &["non", "not", "no"];
/// How R, pandas, SQL and Excel write an empty cell.
const MISSING: &[&str] = &["", "na", "n_a", "nan", "null"];

/// Past this many distinct values a column is not one of classes, and counting them would
/// take memory without bound.
const COUNTED_VALUES: usize = 1000;
const LISTED_VALUES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Class(bool),
    Unlabelled,
    Unclear,
}

pub struct LabelParser {
    /// As typed, in canonical form, and whether a row had it.
    positive: Vec<(String, String, bool)>,
    seen: HashMap<String, (Meaning, u64)>,
}

impl LabelParser {
    pub fn new(positive: &[String]) -> Self {
        let positive = positive.iter().map(|value| (value.clone(), canonical(value), false));
        Self { positive: positive.collect(), seen: HashMap::new() }
    }

    /// The labels, or the index of the first that is unclear. All are counted either way.
    pub fn parse(&mut self, values: &StringArray) -> Result<Vec<Option<bool>>, usize> {
        let meanings: Vec<Meaning> =
            values.iter().map(|value| self.count(value.unwrap_or_default())).collect();
        let label = |(row, meaning)| match meaning {
            Meaning::Class(aggressive) => Ok(Some(aggressive)),
            Meaning::Unlabelled => Ok(None),
            Meaning::Unclear => Err(row),
        };
        meanings.into_iter().enumerate().map(label).collect()
    }

    /// A misspelt `--positive` would silently turn a whole class into the other.
    pub fn require_every_positive(&self) -> Result<(), Problem> {
        match self.positive.iter().find(|(_, _, seen)| !seen) {
            Some((value, ..)) => {
                Err(Problem::AbsentPositive { value: value.clone(), counts: self.counts() })
            }
            None => Ok(()),
        }
    }

    /// The values so far, commonest first.
    pub fn counts(&self) -> String {
        let mut counts: Vec<_> = self.seen.iter().map(|(value, (_, rows))| (value, rows)).collect();
        counts.sort_by_key(|(value, rows)| (std::cmp::Reverse(**rows), *value));
        let listed = counts.iter().take(LISTED_VALUES);
        let mut listed: Vec<String> =
            listed.map(|(value, rows)| format!("{:?} ({rows})", excerpt(value))).collect();
        if counts.len() > LISTED_VALUES {
            listed.push("and more".to_owned());
        }
        if listed.is_empty() { "absent".to_owned() } else { listed.join(", ") }
    }

    fn count(&mut self, value: &str) -> Meaning {
        if let Some((meaning, rows)) = self.seen.get_mut(value) {
            *rows += 1;
            return *meaning;
        }
        let meaning = self.meaning(&canonical(value));
        if self.seen.len() < COUNTED_VALUES && value.len() < 1000 {
            self.seen.insert(value.to_owned(), (meaning, 1));
        }
        meaning
    }

    fn meaning(&mut self, value: &str) -> Meaning {
        let mut named = false;
        for (_, _, seen) in self.positive.iter_mut().filter(|(_, positive, _)| positive == value) {
            (named, *seen) = (true, true);
        }
        if named {
            Meaning::Class(true)
        } else if MISSING.contains(&value) {
            Meaning::Unlabelled
        } else if !self.positive.is_empty() {
            Meaning::Class(false)
        } else {
            usual_meaning(value).map_or(Meaning::Unclear, Meaning::Class)
        }
    }
}

fn usual_meaning(value: &str) -> Option<bool> {
    if YES.contains(&value) || AGGRESSIVE.contains(&value) {
        return Some(true);
    }
    let mut negated = NEGATIONS.iter().filter_map(|negation| value.strip_prefix(negation));
    let negated = negated.any(|rest| AGGRESSIVE.contains(&rest.trim_start_matches('_')));
    (negated || NO.contains(&value)).then_some(false)
}

/// One spelling for `1`, `1.0` and `1,0`, and one for `No agresivo` and `no_agresivo`.
fn canonical(value: &str) -> String {
    let value = value.trim();
    match value.replace(',', ".").parse::<f64>() {
        Ok(number) if number.is_finite() => (number + 0.0).to_string(),
        // Folding drops signs, which may be all that tells `A+` from `A-`.
        _ if !value.ends_with(char::is_alphanumeric) || !value.contains(char::is_alphabetic) => {
            value.to_lowercase()
        }
        _ => fold(value),
    }
}

/// Whether this label is understood without `--positive`.
pub fn is_usual(value: &str) -> bool {
    usual_meaning(&canonical(value)).is_some()
}
