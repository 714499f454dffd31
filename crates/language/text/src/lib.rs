//! Tokenising and normalising posts.
//!
//! A post is composed (NFC), rid of its disguises and cut into pieces by the scanner. Each piece
//! is kept, reworded, grouped or deleted by its kind; the writer spells what is left, character by
//! character; last come the steps on whole words, and their roles. On request, every step also
//! records where its output came from.

mod alignment;
mod characters;
mod composed;
mod disguises;
mod document;
mod excuses;
mod inflection;
mod insults;
pub mod lists;
mod normalizer;
mod outline;
mod own_words;
mod role_list;
mod roles;
mod scanner;
mod settings;
mod slang;
mod stored;
mod words;
mod writer;

pub use characters::{fold, strip_accents};
pub use document::Document;
pub use insults::Insults;
pub use normalizer::Normalizer;
pub use outline::{Gap, TypedWord, is_blank, outline, tweet_length};
pub use own_words::OwnWords;
pub use role_list::{Role, RoleList};
pub use scanner::tokenize;
pub use settings::{AddressTreatment, Settings, SettingsError, Tokenizer, Treatment};
