//! An evaluation: what is gathered from each system's models, its result tables, and its
//! self-contained page.

mod evaluation;
mod fairness;
mod folder;
mod gathering;
mod page;
mod published;
mod report;
mod results;
mod standing;
mod terminal;
mod wording;

pub use evaluation::{Evaluation, Row, Run, SearchRecord, System};
pub use folder::{RESULT_FILES, ResultsFolder};
pub use gathering::Gathering;
pub use report::{Report, ReportError};
