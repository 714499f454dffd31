//! Word vectors: fastText's files and subword skip-gram training.

mod layout;
mod limits;
mod read;
mod sequences;
mod subwords;
mod train;
mod word_vectors;

pub use layout::Layout;
pub use read::{LineProblem, ReadError, read};
pub use sequences::Sequences;
pub use subwords::Subwords;
pub use train::{Settings, TrainError, train};
pub use word_vectors::WordVectors;
