//! The page's words, from phrases.toml.

use std::collections::HashMap;
use std::sync::LazyLock;

use bronca_publish::wording;
use minijinja::Value;
use serde::{Deserialize, Serialize};

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Es,
    En,
}

#[derive(Deserialize)]
struct Phrase {
    es: String,
    en: String,
}

static ALL: LazyLock<HashMap<String, Phrase>> = LazyLock::new(|| {
    toml::from_str(include_str!("../phrases.toml")).expect("every phrase has both languages")
});

#[derive(Clone, Copy)]
pub struct Phrases(pub Language);

impl Phrases {
    pub fn find(&self, key: &str) -> Option<&'static str> {
        ALL.get(key).map(|Phrase { es, en }| match self.0 {
            Language::Es => es.as_str(),
            Language::En => en.as_str(),
        })
    }

    /// Panics if there is no such phrase.
    pub fn get(&self, key: &str) -> &'static str {
        self.find(key).unwrap_or_else(|| panic!("phrases.toml lacks `{key}`"))
    }

    /// From 1.
    pub fn month(&self, month: u32) -> &'static str {
        self.get("months").split(' ').nth(month as usize - 1).expect("there are twelve")
    }

    /// A phrase with its gaps filled in, as the top of phrases.toml describes.
    pub fn fill<E>(
        &self,
        key: &str,
        value: impl Fn(&str) -> Result<Value, E>,
    ) -> Result<String, E> {
        let mut pieces = self.get(key).split(['{', '}']);
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        while let (Some(gap), Some(after)) = (pieces.next(), pieces.next()) {
            filled += &match Vec::from_iter(gap.split(['?', '|']))[..] {
                [name, one, _] if value(name)? == Value::from(1) => one.to_owned(),
                [_, _, several] => several.to_owned(),
                _ => written(&value(gap)?),
            };
            filled += after;
        }
        Ok(filled)
    }
}

/// A whole number is a count, any other a share.
pub fn written(value: &Value) -> String {
    match (value.as_usize(), f64::try_from(value.clone())) {
        (Some(count), _) if value.is_integer() => wording::count(count as u64),
        (_, Ok(share)) => wording::percentage(Some(share)),
        _ => value.to_string(),
    }
}
