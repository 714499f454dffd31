//! Two tokens. The size is the number skipped between them: 0 gives bigrams, more gives skip-grams.
//! As in microTC, a pair is one term at whatever distance it is met.

use super::{Family, Reads};

pub(super) static FAMILY: Family = Family {
    name: "pairs",
    sizes: 0..=9,
    sizes_share_terms: true,
    reads: Reads::Post(|post, gap, sink| sink.token_runs(post, 2, gap)),
};
