//! Runs a whole recipe in memory.
//!
//! It calls the same steps as the stage binaries, in the same order, and is only ever handed
//! training rows.

mod classifier;
mod distill;
mod error;
mod fit;
mod plan;
mod request;
mod sparse;
mod stages;
mod trained;

pub use distill::{DistillSettings, Student};
pub use error::PipelineError;
pub use fit::{Observers, Training, Watch, fit};
pub use plan::{Design, Plan, StackSettings, plans};
pub use request::{Request, train};
pub use stages::{Stages, Steps};
pub use trained::{Classifier, Member, Trained};
