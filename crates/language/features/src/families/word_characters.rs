//! Runs of characters within a token, with a space before and after it.

use super::{Family, Reads};

pub(super) static FAMILY: Family = Family {
    name: "word-characters",
    sizes: 1..=16,
    sizes_share_terms: false,
    reads: Reads::Token(|token, size, sink| sink.character_runs(token, " ", size)),
};
