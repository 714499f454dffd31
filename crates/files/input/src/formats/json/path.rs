//! Names for what lies inside an object, such as `snippet.textOriginal`. exports.toml explains them.

use std::borrow::Cow;
use std::collections::HashMap;

use super::value::{Object, Value};
use super::walk::Spot;

/// What a page of X's API refers to, by id. A user and a tweet may have the same one.
pub type Included<'a> = HashMap<Cow<'a, str>, Vec<Value<'a>>>;

#[derive(Clone, Debug)]
pub struct KeyPath(pub Vec<String>);

impl KeyPath {
    /// Also as jq and JSONPath write it: `.items[].text`, `$.items[*].text`.
    pub fn new(written: &str) -> Self {
        let steps = written.trim().trim_start_matches("$.").split('.');
        let steps = steps.map(|step| step.trim_end_matches("[]").trim_end_matches("[*]"));
        Self(steps.filter(|step| !step.is_empty()).map(str::to_owned).collect())
    }

    pub fn values<'a>(&self, object: &Object<'a>, included: &Included<'a>) -> Vec<Value<'a>> {
        let mut found = Vec::new();
        follow(object, &self.0, included, &mut found);
        found
    }

    /// Whether this is the end of `keys`. The empty path is only the file's top.
    pub fn ends(&self, keys: &[impl AsRef<str>]) -> bool {
        ends_with(keys, &self.0) && self.0.is_empty() == keys.is_empty()
    }

    /// A user may start a path anywhere above the object, and means its replies too. These are
    /// the steps that may remain.
    pub fn remainders(&self, spot: &Spot) -> impl Iterator<Item = &[String]> {
        let cuts = (0..self.0.len()).map(|taken| self.0.split_at(taken));
        let fitting = cuts.filter(|(taken, _)| spot.is_reply || ends_with(&spot.keys, taken));
        fitting.map(|(_, rest)| rest)
    }
}

fn ends_with(keys: &[impl AsRef<str>], steps: &[String]) -> bool {
    let mut pairs = keys.iter().rev().zip(steps.iter().rev());
    keys.len() >= steps.len() && pairs.all(|(key, step)| step == "*" || key.as_ref() == step)
}

/// The one value at the end of `steps`, if they pass through no list.
pub fn single<'a>(object: &Object<'a>, steps: &[String]) -> Option<Value<'a>> {
    let (key, rest) = steps.split_first()?;
    let value = object.get(key)?;
    if rest.is_empty() { Some(value) } else { single(&value.object()?, rest) }
}

pub fn follow<'a>(
    object: &Object<'a>,
    steps: &[String],
    included: &Included<'a>,
    found: &mut Vec<Value<'a>>,
) {
    let Some((step, rest)) = steps.split_first() else { return found.push(Value(object.json)) };
    if let Some((key, wanted)) = step.split_once('=') {
        let fits = |it: Value| if wanted == "*" { it.is_string() } else { it.text() == wanted };
        if object.get(key).is_some_and(fits) {
            follow(object, rest, included, found);
        }
        return;
    }
    let Some(value) = object.get(step) else { return };
    if rest.is_empty() {
        return found.push(value);
    }
    objects_at(value, included).for_each(|inner| follow(&inner, rest, included, found));
}

/// The object that a value is, those that it lists, or those whose id it is.
pub fn objects_at<'a>(
    value: Value<'a>,
    included: &Included<'a>,
) -> impl Iterator<Item = Object<'a>> {
    let named = value.is_string().then(|| included.get(&value.text())).flatten();
    let named = named.into_iter().flatten().copied();
    [value].into_iter().chain(value.items()).chain(named).filter_map(Value::object)
}
