//! One setting's possible values, and the moves between them.

use rand::Rng;
use rand::seq::index;
use serde::Deserialize;
use toml::Value;

use crate::candidate::one_line;

/// Positions among a dimension's options, in ascending order.
pub(crate) type Choice = Vec<usize>;

pub(crate) struct Dimension {
    pub options: Vec<Value>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// The setting takes one of the options.
    One,
    /// The setting is a list of 1 to `at_most` of them.
    Subset { at_most: usize },
    /// A list of any of them, which starts empty, so that each has to earn its place.
    Extras,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Subsets {
    subsets_of: Vec<Value>,
    at_most: Option<usize>,
}

impl Dimension {
    /// Reads a declaration, or says what is wrong with it.
    pub fn parse(declared: &Value) -> Result<Self, String> {
        let (mut options, kind) = match declared {
            Value::Array(options) => (options.clone(), Kind::One),
            Value::Table(_) => {
                let subsets: Subsets = declared.clone().try_into().map_err(one_line)?;
                let at_most = subsets.at_most.unwrap_or(usize::MAX).min(subsets.subsets_of.len());
                (subsets.subsets_of, Kind::Subset { at_most })
            }
            single => {
                return Err(format!("{single} is one value; give a list, such as [{single}]"));
            }
        };
        if options.is_empty() || kind == (Kind::Subset { at_most: 0 }) {
            return Err("it allows no value; list at least one, or remove it".to_owned());
        }
        // The log has one type a column, so `[0.5, 1]` holds two floats.
        if options.iter().any(Value::is_float) {
            let float = |value: Value| value.as_integer().map_or(value, |n| Value::Float(n as f64));
            options = options.into_iter().map(float).collect();
        }
        Ok(Self { options, kind })
    }

    pub fn value(&self, choice: &[usize]) -> Value {
        match self.kind {
            Kind::One => self.options[choice[0]].clone(),
            _ => Value::Array(choice.iter().map(|&option| self.options[option].clone()).collect()),
        }
    }

    /// Draws each possible value with the same chance.
    pub fn sample(&self, generator: &mut impl Rng) -> Choice {
        let size = match self.kind {
            Kind::One => 1,
            Kind::Subset { at_most } => subset_size(self.options.len(), at_most, generator),
            Kind::Extras => 0,
        };
        let mut choice = index::sample(generator, self.options.len(), size).into_vec();
        choice.sort_unstable();
        choice
    }

    /// The choices with one option more or one fewer.
    pub fn toggles(&self, choice: &[usize]) -> Vec<Choice> {
        let sizes = match self.kind {
            Kind::One => 1..=1,
            Kind::Subset { at_most } => 1..=at_most,
            Kind::Extras => 0..=self.options.len(),
        };
        let toggled = (0..self.options.len()).map(|option| toggle(choice, option));
        toggled.filter(|choice| sizes.contains(&choice.len())).collect()
    }

    /// The choices with one option exchanged for another.
    pub fn swaps(&self, choice: &[usize]) -> Vec<Choice> {
        let mut swaps = Vec::new();
        for absent in (0..self.options.len()).filter(|option| !choice.contains(option)) {
            swaps.extend(choice.iter().map(|&present| toggle(&toggle(choice, present), absent)));
        }
        swaps
    }
}

fn toggle(choice: &[usize], option: usize) -> Choice {
    let mut choice = choice.to_vec();
    match choice.binary_search(&option) {
        Ok(position) => drop(choice.remove(position)),
        Err(position) => choice.insert(position, option),
    }
    choice
}

/// A size from 1 to `at_most`, as likely as its subsets are many.
fn subset_size(options: usize, at_most: usize, generator: &mut impl Rng) -> usize {
    let (mut subsets, mut all_subsets, mut drawn) = (1.0, 0.0, 1);
    for size in 1..=at_most {
        subsets *= (options + 1 - size) as f64 / size as f64;
        all_subsets += subsets;
        if generator.random::<f64>() * all_subsets < subsets {
            drawn = size;
        }
    }
    drawn
}
