//! Where an object of no known export has its text.

use foldhash::HashMap;

use super::path::{KeyPath, single};
use super::value::{Object, Value};
use super::walk::Spot;
use crate::options::ReadOptions;
use crate::{limits, names};

pub struct TextKeys {
    options: ReadOptions,
    pub typed: Option<KeyPath>,
    /// Judging a name is slow, and every row has the same ones.
    judged: HashMap<String, bool>,
}

impl TextKeys {
    pub fn new(options: &ReadOptions) -> Self {
        let typed = options.text_column.as_deref().map(KeyPath::new);
        Self { options: options.clone(), typed, judged: HashMap::default() }
    }

    pub fn has(&mut self, key: &str) -> bool {
        if let Some(judged) = self.judged.get(key) {
            return *judged;
        }
        let is_text = key.len() < 200 && self.options.may_be_text(key);
        if self.judged.len() < limits::COLUMNS && key.len() < 200 {
            self.judged.insert(key.to_owned(), is_text);
        }
        is_text
    }

    /// The text, with its key or with the path that the user gave.
    pub fn find<'a>(&mut self, object: &Object<'a>, spot: &Spot) -> Option<(String, Value<'a>)> {
        if let Some(value) = self.at_typed_path(object, spot) {
            return Some((self.options.text_column.clone()?, value));
        }
        let is_post =
            |key: &str, value: &Value| value.is_string() || (key == "text" && is_text(value));
        let texts = object.members.iter().filter(|(key, it)| is_post(key, it) && self.has(key));
        let (key, value) =
            texts.min_by_key(|(key, _)| (key == names::LESSER_TEXT, key != "text"))?;
        Some((key.to_string(), *value))
    }

    fn at_typed_path<'a>(&self, object: &Object<'a>, spot: &Spot) -> Option<Value<'a>> {
        let typed = self.typed.as_ref().filter(|typed| typed.0.len() > 1)?;
        typed.remainders(spot).find_map(|steps| single(object, steps).filter(is_text))
    }
}

fn is_text(value: &Value) -> bool {
    value.is_string() || value.post().is_some()
}
