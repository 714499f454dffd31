//! Runs of consecutive tokens. The size is their number.

use super::{Family, Reads};

pub(super) static FAMILY: Family = Family {
    name: "words",
    sizes: 1..=9,
    sizes_share_terms: false,
    reads: Reads::Post(|post, size, sink| sink.token_runs(post, size, 0)),
};
