//! Duplicate groups, and stratified splits that keep each group on one side.

mod classes;
mod fingerprint;
mod folds;
mod groups;

pub use classes::{SplitError, require_both_classes};
pub use folds::{Fold, folds, hold_out, most_folds};
pub use groups::{Grouper, groups, renumber, unlike};
