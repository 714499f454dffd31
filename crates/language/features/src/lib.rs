//! N-gram families, vocabularies and term weights.
//!
//! A family (see `families/`) says once which terms a post has. [`Featurizer`] turns those into
//! sparse rows for training, and [`LinearScorer`] sums the same terms straight into a margin.
//! [`Block`] serves searches, which weigh the same counts for many folds and settings.

mod block;
mod counter;
mod error;
mod families;
mod featurizer;
mod fingerprints;
mod found;
mod frequencies;
mod lexicon;
mod posts;
mod row;
mod scorer;
mod selection;
mod settings;
mod stored;
mod sums;
mod terms;
mod vocabulary;
mod weighed;
mod weighting;

pub use block::{Block, fold_features};
pub use error::FeatureError;
pub use featurizer::Featurizer;
pub use lexicon::Lexicon;
pub use posts::Posts;
pub use scorer::LinearScorer;
pub use selection::Selection;
pub use settings::Settings;
pub use weighed::Weighed;
pub use weighting::Weighting;
