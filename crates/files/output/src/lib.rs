//! Writes scored posts back as the user's own table, with the columns of their scores.

mod cells;
mod delimited;
mod destination;
mod error;
mod json_lines;
mod lines;
mod parquet_file;
mod scores;
mod workbook;
mod writer;

pub use error::OutputError;
pub use scores::ScoreWriter;
pub use writer::TableWriter;
