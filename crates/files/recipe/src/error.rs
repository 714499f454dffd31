use crate::{Branch, built_in_names};

#[derive(Debug, thiserror::Error)]
pub enum RecipeError {
    #[error("`{name}` is not a built-in recipe ({}) or a readable file", built_in_names())]
    NotFound { name: String, source: std::io::Error },
    #[error("recipe {recipe} is not valid TOML")]
    Syntax { recipe: String, source: toml::de::Error },
    #[error("recipe {recipe} needs exactly one of the sections {}", Branch::list())]
    Trainer { recipe: String },
    #[error("recipe {recipe} has no stage `{section}`: its sections are {}", known.join(", "))]
    UnknownSection { recipe: String, section: String, known: &'static [&'static str] },
    #[error(
        "recipe {recipe} does not search: give it a space, as in --set 'search.space.train-svm.c=[0.1,1]'"
    )]
    NoSearch { recipe: String },
    #[error("recipe {recipe}, section [{section}]: {reason}")]
    Section { recipe: String, section: String, reason: String },
    #[error("{0} is set twice: give it one value")]
    SetTwice(String),
    #[error("`{0}` is not SECTION.KEY=VALUE, as in train-rnn.epochs=2")]
    Setting(String),
}
