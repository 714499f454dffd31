//! What a file of scored posts shows: the report on it, and the samples that correct its shares.
//!
//! ```no_run
//! use std::path::Path;
//!
//! use bronca_findings::{Checked, Report, ReportOptions, ScoredPosts, ScoresOptions};
//!
//! let posts = ScoredPosts::read(Path::new("scores.parquet"), &ScoresOptions::default())?;
//! let checked = Checked::read(Path::new("sample.xlsx"), &posts)?;
//! Report::new(&posts, Some(&checked), &ReportOptions::default())?.write(Path::new("report"))?;
//! # Ok::<(), bronca_findings::FindingsError>(())
//! ```

mod accounts;
mod attacks;
mod calendar;
mod checked;
mod discretion;
mod error;
mod estimate;
mod grouping;
mod mark;
mod mentions;
mod names;
mod page;
mod phrases;
mod pick;
mod report;
mod scored;
mod shares;
mod tables;
mod terms;
mod timeline;

pub use checked::Checked;
pub use error::{FindingsError, SheetProblem};
pub use estimate::Estimate;
pub use mark::{Drawing, SAMPLE_COLUMN};
pub use phrases::Language;
pub use pick::{Sheet, instructions};
pub use report::{REPORT_FILES, Report, ReportOptions};
pub use scored::{ScoredPosts, ScoresOptions};
pub use shares::Share;
