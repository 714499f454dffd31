//! What the page asks about a file. The server keeps nothing, so each request brings the file.

mod export;
mod judgement;
mod learn;
mod problems;
mod report;
mod score;
mod upload;

pub use export::export;
pub use learn::learn;
pub use report::report;
pub use score::score;
pub use upload::FILE_BYTES;
