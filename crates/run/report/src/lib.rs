//! An evaluation's result tables, and its self-contained page.

mod evaluation;
mod fairness;
mod page;
mod published;
mod report;
mod results;
mod standing;
mod terminal;
mod wording;

pub use evaluation::{Epoch, Evaluation, Feature, Input, Rate, Row, Run, System};
pub use page::STRONGEST_FEATURES;
pub use report::{Report, ReportError};
