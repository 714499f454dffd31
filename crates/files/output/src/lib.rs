//! Writes scored posts back as the user's own table, with two more columns.

mod cells;
mod delimited;
mod destination;
mod error;
mod json_lines;
mod parquet_file;
mod workbook;
mod writer;

pub use error::OutputError;
pub use writer::ScoreWriter;
