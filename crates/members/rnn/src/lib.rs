//! The two networks of Peñaloza (2020), as a member of a model.
//!
//! `blueprint` defines them once, as a list of layers that any back end can run. [`fit`] and
//! [`NetworkScorer`] run them on a [`Device`]. [`Trainer`] gives single steps on a back end of
//! your choice. [`KIND`] joins them to a normaliser and word vectors, to go from text to margins.

mod blueprint;
mod device;
mod epochs;
mod error;
mod example;
mod fit;
mod initial;
mod log;
mod member;
mod network;
mod network_scorer;
mod pass;
mod scorer;
mod self_check;
mod settings;
mod snapshot;
mod stored;
mod trainer;
mod vectors;

pub use bronca_vectors::Sequences;
pub use device::{Device, survey};
pub use error::NetworkError;
pub use example::Example;
pub use fit::{EncodedPosts, FittedNetwork, fit};
pub use log::{Epoch, EpochLog};
pub use member::KIND;
pub use network::Network;
pub use network_scorer::NetworkScorer;
pub use self_check::relative_error;
pub use settings::{Architecture, SecondBranch, Settings};
pub use trainer::Trainer;
pub use vectors::Vectors;
