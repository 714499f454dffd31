//! The in-memory tables that steps exchange and store.
//!
//! A step's fitted state implements [`Stored`]. That keeps files out of the algorithms, and
//! algorithms out of the crate that writes Parquet.

mod borrowed;
mod cell;
mod sparse;
mod table;

pub use cell::{Cell, Number};
pub use sparse::{SparseRow, SparseRows};
pub use table::{Stored, Table, TableError};
