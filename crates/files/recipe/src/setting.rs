use std::str::FromStr;

use toml::{Table, Value};

use crate::RecipeError;

/// One `--set SECTION.KEY=VALUE`.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The section, then one key or more.
    path: Vec<String>,
    value: Value,
}

impl FromStr for Setting {
    type Err = RecipeError;

    fn from_str(text: &str) -> Result<Self, RecipeError> {
        let invalid = || RecipeError::Setting(text.to_owned());
        let (key, value) = text.split_once('=').ok_or_else(invalid)?;

        // TOML reads the key, so that a quoted part may hold dots.
        let mut nested = Value::Table(format!("{key} = 0").parse().map_err(|_| invalid())?);
        let mut path = Vec::new();
        while let Value::Table(table) = nested {
            let (key, inner) = table.into_iter().next().ok_or_else(invalid)?;
            path.push(key);
            nested = inner;
        }
        if path.len() < 2 {
            return Err(invalid());
        }
        // The shell has usually eaten a string's quotes.
        let value = value.trim().parse().unwrap_or_else(|_| Value::from(value.trim()));
        Ok(Self { path, value })
    }
}

impl Setting {
    /// Gives every normaliser a community's own words.
    pub fn own_words(words: &impl serde::Serialize) -> Self {
        let value = Value::try_from(words).expect("words are lists and tables of text");
        Self { path: vec!["normalize".into(), "words".into()], value }
    }

    pub fn section(&self) -> &str {
        &self.path[0]
    }

    pub(crate) fn is_space(&self) -> bool {
        self.path[..2] == ["search", "space"]
    }

    pub(crate) fn apply(&self, sections: &mut Table) {
        insert(sections, &self.path, &self.value);
        if let Some(search) = sections.get_mut("search").and_then(Value::as_table_mut) {
            self.pin(search);
        }
    }

    /// Takes this key out of a search, whose winner would otherwise overrule it.
    fn pin(&self, search: &mut Table) {
        let section = search.get_mut("space").and_then(|space| space.get_mut(self.section()));
        if let Some(searched) = section.and_then(Value::as_table_mut) {
            searched.remove(&self.path[1]);
        }
        if self.path == ["featurize", "families"] {
            search.remove("added_families");
        }
    }

    /// The key that this gives a value, or values to search.
    pub(crate) fn key(&self) -> &[String] {
        match self.path.as_slice() {
            [_, _, searched @ ..] if self.is_space() && !searched.is_empty() => searched,
            path => path,
        }
    }
}

fn insert(table: &mut Table, path: &[String], value: &Value) {
    let [key, rest @ ..] = path else { return };
    if rest.is_empty() {
        table.insert(key.clone(), value.clone());
        return;
    }
    let mut inner = table.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
    insert(&mut inner, rest, value);
    table.insert(key.clone(), Value::Table(inner));
}
