//! Takes in tables that users edited between stages.
//!
//! Each function opens a stage's input. An artifact comes back as it is. A table that another
//! program saved is checked, and comes back as an artifact in memory whose origin records the edit.
//! Its metadata is lost, so what bronca can make from the text is made again, by the recipe, and
//! compared with the table. Only what differs counts as the user's own.

mod features;
mod lineage;
mod normalized;
mod own_tokens;
mod posts;
mod synthetic;
mod vectors;

pub use features::{CHECKSUM, RowChecksums, features, weights};
pub use lineage::{have_same_rows, require_same_test_rows, with_rows};
pub use normalized::{Normalized, normalized};
pub use own_tokens::OwnTokens;
pub use posts::corpus;
pub use synthetic::synthetic;
pub use vectors::{any_vectors, is_table, vectors};

use lineage::require_fit;

const NORMALIZE: &str = "normalize";
const FEATURIZE: &str = "featurize";
