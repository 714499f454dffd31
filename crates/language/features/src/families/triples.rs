//! Three tokens, evenly spaced. The size is the number skipped between each two, as for pairs.

use super::{Family, Reads};

pub(super) static FAMILY: Family = Family {
    name: "triples",
    sizes: 0..=9,
    sizes_share_terms: true,
    reads: Reads::Post(|post, gap, sink| sink.token_runs(post, 3, gap)),
};
