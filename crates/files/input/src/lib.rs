//! One streaming reader for the files that people bring.
//!
//! Each of `formats` turns a file into batches of named columns. [`PostReader`] then finds the
//! text, the id and the label among those columns, in the same way for every format.

mod columns;
mod error;
mod formats;
pub mod formula;
mod label_file;
mod labels;
pub mod limits;
mod names;
mod options;
mod posts;
mod reader;
mod rows;
mod skipped;
mod supply;
mod text;

pub use error::{InputError, Problem};
pub use names::SCORE_COLUMNS;
pub use options::{Format, LabelNeed, ReadOptions};
pub use posts::{Posts, holds_json};
pub use reader::PostReader;
