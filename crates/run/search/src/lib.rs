//! Searches a space of settings by cross-validation.
//!
//! As in microTC (Tellez et al., 2018), a random sample comes first, then hill climbing. The order
//! of trials follows from the seed alone, so threads, interruptions and resuming cannot change it.

mod candidate;
mod climb;
mod dimension;
mod error;
mod log;
mod microtc;
mod outcome;
mod prepared;
mod runner;
mod scoring;
mod search;
mod settings;
mod space;
mod stored;

pub use error::SearchError;
pub use log::{Phase, Trial, TrialLog};
pub use microtc::from_microtc;
pub use outcome::{LOG_FILE, Outcome, with_outcome};
pub use search::Search;
pub use settings::{Added, Settings};
