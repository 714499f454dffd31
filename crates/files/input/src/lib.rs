//! One streaming reader for the files that people bring.
//!
//! Each of `formats` turns a file into batches of named columns. [`PostReader`] then finds the
//! text, the id and the labels among those columns, in the same way for every format.
//!
//! ```
//! use bronca_input::{LabelNeed, PostReader, ReadOptions};
//!
//! let table = b"tuit;odio;amenaza\nhola;0;\nvete;1;0\n";
//! let options = ReadOptions { label_column: Some("odio,amenaza".into()), ..Default::default() };
//! let mut reader = PostReader::from_bytes("posts.csv", table, &options, LabelNeed::Required)?;
//! let posts = reader.next().expect("one batch")?;
//!
//! assert_eq!(posts.texts.value(0), "hola");
//! assert_eq!(posts.labels.row(0), [Some(0.0), None]);
//! # Ok::<(), bronca_input::InputError>(())
//! ```

mod columns;
mod error;
mod formats;
pub mod formula;
mod label_column;
mod label_file;
mod label_lists;
mod labels;
pub mod limits;
mod markup;
mod names;
mod notes;
mod options;
mod posts;
mod reader;
mod request;
mod rows;
mod skipped;
mod split_mark;
mod supply;
mod text;
mod times;
mod together;
mod unpacking;
mod words;

pub use error::{Candidate, InputError, Place, Problem, RowFault};
pub use labels::is_missing;
pub use notes::Note;
pub use options::{Format, LabelNeed, ReadOptions, flags};
pub use posts::{PostColumn, Posts, holds_json};
pub use reader::{OpenTable, PostReader};
pub use split_mark::{SPLIT_COLUMNS, SplitMark};
pub use times::{DateOrder, TimeColumn, Times};
pub use together::{check_positives, classes_found, read_together};
pub use unpacking::{Overgrown, UnpackLimit};
pub use words::{WordTable, WordTableError};
