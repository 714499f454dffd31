//! Recipes: the settings of every stage, in one TOML file.
//!
//! A section stays untyped here, and the stage that it is named after gives it meaning. So no
//! stage is compiled against another's settings.

mod branch;
mod error;
mod setting;

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::{Table, Value};

pub use branch::Branch;
pub use error::RecipeError;
pub use setting::Setting;

pub const DEFAULT: &str = "fast";
/// The default for adapting a model.
pub const ADAPTING: &str = "adapt";

/// The built-in recipes that need no download and are systems in their own right.
pub const COMPARED: [&str; 5] =
    ["fast", "ngram-svm", "unam-2019", "galileo-2020-gru", "galileo-2020-cnn"];

const BUILT_IN: &[(&str, &str)] = &[
    ("fast", include_str!("../../../../recipes/fast.toml")),
    ("best", include_str!("../../../../recipes/best.toml")),
    ("distilled", include_str!("../../../../recipes/distilled.toml")),
    ("encoder", include_str!("../../../../recipes/encoder.toml")),
    ("adapt", include_str!("../../../../recipes/adapt.toml")),
    ("small-rnn", include_str!("../../../../recipes/small-rnn.toml")),
    ("ngram-svm", include_str!("../../../../recipes/ngram-svm.toml")),
    ("unam-2019", include_str!("../../../../recipes/unam-2019.toml")),
    ("galileo-2020-gru", include_str!("../../../../recipes/galileo-2020-gru.toml")),
    ("galileo-2020-cnn", include_str!("../../../../recipes/galileo-2020-cnn.toml")),
];

pub fn built_in_names() -> String {
    BUILT_IN.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, Debug)]
pub struct Recipe {
    name: String,
    branch: Branch,
    sections: Table,
}

impl Recipe {
    /// Where a recipe that the one at `parent` names is found: a file lies relative to that.
    pub fn locate(name_or_path: &str, parent: &str) -> String {
        if BUILT_IN.iter().any(|(name, _)| *name == name_or_path) {
            return name_or_path.to_owned();
        }
        Path::new(parent).with_file_name(name_or_path).display().to_string()
    }

    /// A built-in recipe by its name, or else a TOML file, named after its stem.
    pub fn load(name_or_path: &str) -> Result<Self, RecipeError> {
        if let Some((name, text)) = BUILT_IN.iter().find(|(name, _)| *name == name_or_path) {
            return Self::parse(name, text);
        }
        let text = std::fs::read_to_string(name_or_path)
            .map_err(|source| RecipeError::NotFound { name: name_or_path.to_owned(), source })?;
        Self::parse(&Self::name_of(name_or_path), &text)
    }

    pub fn name_of(path: &str) -> String {
        Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn parse(name: &str, text: &str) -> Result<Self, RecipeError> {
        let syntax = |source| RecipeError::Syntax { recipe: name.to_owned(), source };
        Self::new(name, text.parse().map_err(syntax)?)
    }

    pub fn new(name: &str, sections: Table) -> Result<Self, RecipeError> {
        let branch = Branch::of(&sections)
            .ok_or_else(|| RecipeError::Trainer { recipe: name.to_owned() })?;
        let recipe = Self { name: name.to_owned(), branch, sections };
        recipe.sections.keys().try_for_each(|section| recipe.require_section(section))?;
        Ok(recipe)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn branch(&self) -> Branch {
        self.branch
    }

    pub fn sections(&self) -> &Table {
        &self.sections
    }

    fn require_section(&self, section: &str) -> Result<(), RecipeError> {
        if self.branch.sections().contains(&section) {
            return Ok(());
        }
        let (recipe, section) = (self.name.clone(), section.to_owned());
        Err(RecipeError::UnknownSection { recipe, section, known: self.branch.sections() })
    }

    /// A stage's settings. What the recipe leaves out takes its default.
    pub fn section<T: DeserializeOwned>(&self, section: &str) -> Result<T, RecipeError> {
        self.require_section(section)?;
        let values = self.sections.get(section).cloned().unwrap_or(Value::Table(Table::new()));
        values.try_into().map_err(|error: toml::de::Error| RecipeError::Section {
            recipe: self.name.clone(),
            section: section.to_owned(),
            reason: error.to_string().trim().replace('\n', " "),
        })
    }

    /// Applies the settings of the stages that this recipe runs. Only a space starts a search.
    pub fn with(mut self, settings: &[Setting]) -> Self {
        let searches =
            self.sections.contains_key("search") || settings.iter().any(Setting::is_space);
        for setting in settings.iter().filter(|it| searches || it.section() != "search") {
            if self.require_section(setting.section()).is_ok() {
                setting.apply(&mut self.sections);
            }
        }
        self
    }

    /// Whether it asks for synthetic rows.
    pub fn balances(&self) -> bool {
        let method = self.sections.get("balance").and_then(|section| section.get("method"));
        method.is_some_and(|method| method.as_str() != Some("none"))
    }

    /// Refuses a setting that [`with`](Self::with) applied to none of `recipes`, or that another
    /// one undid.
    pub fn require_taken(recipes: &[&Self], settings: &[Setting]) -> Result<(), RecipeError> {
        for (at, key) in settings.iter().map(Setting::key).enumerate() {
            let overlaps = |other: &[String]| other.starts_with(key) || key.starts_with(other);
            if settings[..at].iter().map(Setting::key).any(overlaps) {
                return Err(RecipeError::SetTwice(key.join(".")));
            }
        }
        let is_taken = |section: &&str| recipes.iter().any(|it| it.sections.contains_key(*section));
        let left = settings.iter().map(Setting::section).find(|section| !is_taken(section));
        let (Some(section), Some(first)) = (left, recipes.first()) else { return Ok(()) };
        first.require_section(section)?;
        Err(RecipeError::NoSearch { recipe: first.name.clone() })
    }

    pub fn to_toml(&self) -> String {
        self.sections.to_string()
    }
}
