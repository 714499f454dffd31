//! Decides what each cell of a column of labels means, and never guesses.

use std::cmp::Reverse;
use std::collections::HashSet;

use arrow_array::StringArray;
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Place, Problem, excerpt};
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
pub enum Meaning {
    /// How far the label holds, from 0 to 1.
    Degree(f32),
    /// A place among the parser's classes.
    Class(u8),
    Unlabelled,
    Unclear,
}

#[derive(Clone, Copy, PartialEq)]
enum ValueRule {
    /// 0 and 1, what lies between, and the usual words.
    Usual,
    /// The values of `--positive` hold, and no others.
    Named,
    /// `--positive` may be meant for another column. So far, every value is a plain no.
    UsualOrNamed,
    KnownClasses,
    NewClasses,
}

struct PositiveValue {
    typed: String,
    canonical: String,
    occurs: bool,
}

pub struct LabelParser {
    reading: ValueRule,
    positive: Vec<PositiveValue>,
    /// By their [`class_key`].
    classes: Vec<String>,
    seen: HashMap<String, (Meaning, u64)>,
}

impl LabelParser {
    /// Unless this is the only column that is read, `positive` need not be meant for it.
    pub fn of_label(positive: &[String], is_only_column: bool) -> Self {
        let reading = match positive {
            [] => ValueRule::Usual,
            _ if is_only_column => ValueRule::Named,
            _ => ValueRule::UsualOrNamed,
        };
        let value = |typed: &String| PositiveValue {
            typed: typed.clone(),
            canonical: canonical(typed),
            occurs: false,
        };
        let positive = positive.iter().map(value).collect();
        Self { reading, positive, classes: Vec::new(), seen: HashMap::default() }
    }

    /// Without `known` classes, each new value is one.
    pub fn of_classes(known: Option<&[String]>) -> Self {
        let reading = if known.is_some() { ValueRule::KnownClasses } else { ValueRule::NewClasses };
        let classes = known.unwrap_or_default().iter().map(|name| class_key(name)).collect();
        Self { reading, classes, ..Self::of_label(&[], true) }
    }

    /// The meanings, or the index of the first value that is unclear. All are counted either way.
    pub fn parse(&mut self, values: &StringArray) -> Result<Vec<Meaning>, usize> {
        if self.reading == ValueRule::UsualOrNamed {
            self.reading = self.reading_of(values);
        }
        let meanings = Vec::from_iter(values.iter().map(|value| self.count(value.unwrap_or(""))));
        meanings.iter().position(|meaning| *meaning == Meaning::Unclear).map_or(Ok(meanings), Err)
    }

    fn reading_of(&self, values: &StringArray) -> ValueRule {
        let distinct: HashSet<&str> = values.iter().flatten().collect();
        let mut reading = ValueRule::UsualOrNamed;
        for value in distinct.into_iter().map(canonical) {
            match usual_meaning(&value) {
                _ if self.positive.iter().any(|it| it.canonical == value) => {
                    return ValueRule::Named;
                }
                Meaning::Unclear => return ValueRule::Named,
                Meaning::Degree(degree) if degree > 0.0 => reading = ValueRule::Usual,
                _ => {}
            }
        }
        reading
    }

    pub fn reads_classes(&self) -> bool {
        matches!(self.reading, ValueRule::KnownClasses | ValueRule::NewClasses)
    }

    /// Without counting it.
    pub fn is_positive(&self, value: &str) -> bool {
        let value = canonical(value);
        self.positive.iter().any(|positive| positive.canonical == value)
            || (self.reading != ValueRule::Named && usual_meaning(&value) == Meaning::Degree(1.0))
    }

    pub fn has_a_positive(&self) -> bool {
        self.positive.iter().any(|value| value.occurs)
    }

    /// Whether `--positive` was given, and the column turned out to need none.
    pub fn ignores_positive(&self) -> bool {
        self.reading == ValueRule::Usual && !self.positive.is_empty()
    }

    pub fn unclear(&self, place: Place, value: &str) -> Problem {
        let (value, counts) = (excerpt(value), self.counts());
        match self.reading {
            ValueRule::KnownClasses => {
                Problem::UnknownClass { place, value, classes: self.classes.join(", ") }
            }
            ValueRule::NewClasses => Problem::ManyClasses { counts },
            _ => Problem::UnclearLabel { place, value, counts },
        }
    }

    /// Each value as the file spells it, with its meaning and how many rows have it.
    pub fn values(&self) -> impl Iterator<Item = (&str, Meaning, u64)> {
        self.seen.iter().map(|(value, &(meaning, rows))| (value.as_str(), meaning, rows))
    }

    pub fn class_keys(&self) -> &[String] {
        &self.classes
    }

    /// The values so far, commonest first.
    pub fn counts(&self) -> String {
        let mut counts = Vec::from_iter(self.values());
        counts.sort_by_key(|&(value, _, rows)| (Reverse(rows), value));
        let listed = counts.iter().take(LISTED_VALUES);
        let mut listed: Vec<String> =
            listed.map(|(value, _, rows)| format!("{:?} ({rows})", excerpt(value))).collect();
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
        let meaning = match self.reads_classes() {
            true => self.class_of(value),
            false => self.degree_of(&canonical(value)),
        };
        if self.seen.len() < COUNTED_VALUES && value.len() < 1000 {
            self.seen.insert(value.to_owned(), (meaning, 1));
        }
        meaning
    }

    fn degree_of(&mut self, value: &str) -> Meaning {
        let mut is_named = false;
        for positive in self.positive.iter_mut().filter(|positive| positive.canonical == value) {
            (is_named, positive.occurs) = (true, true);
        }
        match (self.reading, is_named) {
            (ValueRule::Named, true) => Meaning::Degree(1.0),
            (ValueRule::Named, false) if !MISSING.contains(&value) => Meaning::Degree(0.0),
            // The rows before it were read as if it did not occur.
            (_, true) => Meaning::Unclear,
            (_, false) => usual_meaning(value),
        }
    }

    fn class_of(&mut self, value: &str) -> Meaning {
        let key = class_key(value);
        let class = match self.classes.iter().position(|class| *class == key) {
            Some(class) => class,
            None if is_missing(value) => return Meaning::Unlabelled,
            None if self.reading == ValueRule::KnownClasses => return Meaning::Unclear,
            None => {
                self.classes.push(key);
                self.classes.len() - 1
            }
        };
        // Leaves room to count a few too many for a task, in bounded memory.
        self.classes.truncate(usize::from(u8::MAX) + 1);
        u8::try_from(class).map_or(Meaning::Unclear, Meaning::Class)
    }
}

/// A misspelt `--positive` would silently turn a whole class into the other, and so would a column
/// with values of its own. All these were given one `--positive`; the error says which is at fault.
pub fn require_positives(parsers: &[&LabelParser]) -> Result<(), (usize, Problem)> {
    let Some(first) = parsers.first().filter(|it| !it.positive.is_empty()) else { return Ok(()) };
    for (at, PositiveValue { typed, .. }) in first.positive.iter().enumerate() {
        if !parsers.iter().any(|parser| parser.positive[at].occurs) {
            let blamed = parsers.iter().position(|it| it.reading == ValueRule::Named).unwrap_or(0);
            let counts = parsers[blamed].counts();
            return Err((blamed, Problem::AbsentPositive { value: typed.clone(), counts }));
        }
    }
    let values = |parser: &LabelParser| Vec::from_iter(parser.seen.keys().map(|it| canonical(it)));
    let explained = parsers.iter().filter(|parser| parser.has_a_positive());
    let explained: HashSet<String> = explained.flat_map(|parser| values(parser)).collect();
    let is_strange =
        |value: &String| usual_meaning(value) == Meaning::Unclear && !explained.contains(value);
    match parsers.iter().position(|parser| values(parser).iter().any(is_strange)) {
        Some(blamed) => Err((blamed, Problem::NoPositive { counts: parsers[blamed].counts() })),
        None => Ok(()),
    }
}

/// Up to this many odd values among so many rows of two labels are likelier slips than meant.
pub fn most_slips(rows: u64) -> u64 {
    (2 + rows / 1000).min(10)
}

/// Of a value in its [`canonical`] form.
fn usual_meaning(value: &str) -> Meaning {
    let mut negated = NEGATIONS.iter().filter_map(|negation| value.strip_prefix(negation));
    let is_negated = negated.any(|rest| AGGRESSIVE.contains(&rest.trim_start_matches('_')));
    match value.parse::<f64>() {
        _ if YES.contains(&value) || AGGRESSIVE.contains(&value) => Meaning::Degree(1.0),
        _ if is_negated || NO.contains(&value) => Meaning::Degree(0.0),
        _ if MISSING.contains(&value) => Meaning::Unlabelled,
        Ok(share) if (0.0..=1.0).contains(&share) => Meaning::Degree(share as f32),
        _ => Meaning::Unclear,
    }
}

/// One spelling for `1`, `1.0` and `1,0`.
fn as_number(value: &str) -> Option<String> {
    let number = value.trim().replace(',', ".").parse::<f64>().ok()?;
    number.is_finite().then(|| (number + 0.0).to_string())
}

/// One spelling for each number, and one for `No agresivo` and `no_agresivo`.
fn canonical(value: &str) -> String {
    let value = value.trim();
    // Folding drops signs, which may be all that tells `A+` from `A-`.
    let is_words = value.ends_with(char::is_alphanumeric) && value.contains(char::is_alphabetic);
    as_number(value).unwrap_or_else(|| if is_words { fold(value) } else { value.to_lowercase() })
}

/// What the spellings of one class share. Accents and signs may be all that tells two apart.
pub fn class_key(value: &str) -> String {
    let value = value.nfkc().collect::<String>().to_lowercase();
    let words = Vec::from_iter(value.split_whitespace()).join(" ");
    as_number(&words).unwrap_or_else(|| words.trim_end_matches('.').to_owned())
}

/// Whether a cell is empty, or some program's way to write that.
pub fn is_missing(value: &str) -> bool {
    let value = value.trim();
    value.len() <= "#N/A".len() && MISSING.contains(&canonical(value).as_str())
}

/// Whether two cells say the same, as `1` and `true` do.
pub fn agree(one: &str, other: &str) -> bool {
    let meanings = [one, other].map(|value| usual_meaning(&canonical(value)));
    class_key(one) == class_key(other) || (meanings[0] == meanings[1] && is_usual(one))
}

/// Whether this label is understood without `--positive`.
pub fn is_usual(value: &str) -> bool {
    matches!(usual_meaning(&canonical(value)), Meaning::Degree(_))
}
