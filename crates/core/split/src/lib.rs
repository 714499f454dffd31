//! Duplicate groups, and stratified splits that keep each group on one side.

mod classes;
mod fingerprint;
mod folds;
mod groups;
mod sharing;

pub use classes::{SplitError, require_each_class};
pub use folds::{Fold, folds, hold_out, most_folds};
pub use groups::{Grouper, groups, join_groups, renumber, unlike};
pub use sharing::{LEAST_READABLE_GROUPS, Sharers};
