//! An evaluation: what is gathered from each system's models, its result tables, and its
//! self-contained page.

mod breakdown;
mod doubts;
mod evaluation;
mod fairness;
mod figures;
mod folder;
mod gathering;
mod latex;
mod page;
mod plots;
mod published;
mod report;
mod results;
mod sheets;
mod standing;
mod terminal;
mod wording;

pub use evaluation::{Evaluation, LearningPoint, Question, Row, Run, SearchRecord, System};
pub use figures::file_name;
pub use folder::{RESULT_FILES, ResultsFolder};
pub use gathering::Gathering;
pub use report::{Report, ReportError};
pub use wording::{metric_column, variation};
