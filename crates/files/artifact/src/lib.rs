//! Parquet files that carry their version, settings and checksums.
//!
//! This crate knows tables and folders, and no algorithm. docs/stages.md gives the format.

mod cells;
mod contents;
mod corpus;
mod edited;
mod error;
mod metadata;
mod migration;
mod model_folder;
mod own_columns;
mod pending;
mod reader;
mod savepoint;
mod vector_file;
mod writer;

pub use cells::Cells;
pub use corpus::{
    CORPUS, COUNTS, FEATURES, Labelled, NORMALIZED, Roles, Split, WEIGHTS, vocabulary_beside,
};
pub use edited::{EditedTable, Given};
pub use error::ArtifactError;
pub use metadata::{Edits, FORMAT_VERSION, LabelCounts, Origin, checksum, checksum_file};
pub use model_folder::{CARD_FILE, CompiledFiles, ModelFolder, ModelWriter, Owner, RECIPE_FILE};
pub use own_columns::{FEATURE_PREFIX, OwnColumns, TOKENS};
pub use pending::{FolderLock, PendingFile, discard_unfinished_and_exit, write_file};
pub use reader::Artifact;
pub use savepoint::Savepoint;
pub use vector_file::{VECTORS, VectorFile};
pub use writer::{ArtifactWriter, Packing, Sealed, fingerprint};
