//! Word vectors: fastText's files and subword skip-gram training.

mod keys;
mod layout;
mod limits;
mod read;
mod sequences;
mod subwords;
mod train;
mod word_vectors;

pub use layout::Layout;
pub use read::{LineProblem, ReadError, UnreadableVectors, read, read_file};
pub use sequences::Sequences;
pub use subwords::Subwords;
pub use train::{Settings, TrainError, train, train_on_posts};
pub use word_vectors::WordVectors;
