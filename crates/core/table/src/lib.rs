//! The in-memory tables that steps exchange and store.
//!
//! A step's fitted state implements [`Stored`]. That keeps files out of the algorithms, and
//! algorithms out of the crate that writes Parquet.

mod borrowed;
mod cell;
mod source;
mod sparse;
mod table;
mod values;

pub use cell::{Cell, Number};
pub use source::{RowBuffer, RowSource};
pub use sparse::{Counts, Sparse, SparseRow, SparseRows};
pub use table::{Stored, Table, TableError};
pub use values::{Repeat, Value};
