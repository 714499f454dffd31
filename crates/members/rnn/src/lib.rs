//! The two networks of Peñaloza (2020), their training and their scoring.
//!
//! `blueprint` defines them once, as a list of layers that any back end can run. [`fit`] and
//! [`Scorer`] run them on a [`Device`]. [`Trainer`] gives single steps on a back end of your choice.

mod blueprint;
mod checkpoint;
mod device;
mod error;
mod example;
mod fit;
mod initial;
mod log;
mod network;
mod pass;
mod scorer;
mod self_check;
mod settings;
mod stored;
mod trainer;

pub use bronca_vectors::Sequences;
pub use checkpoint::Checkpoint;
pub use device::{Device, DeviceChoice, survey};
pub use error::NetworkError;
pub use example::Example;
pub use fit::{Observer, Stop, fit};
pub use log::{Epoch, EpochLog};
pub use network::Network;
pub use scorer::Scorer;
pub use self_check::relative_error;
pub use settings::{Architecture, SecondBranch, Settings};
pub use trainer::Trainer;
