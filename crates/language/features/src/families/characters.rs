//! Runs of characters across word boundaries, with a space before and after the post.

use super::{Family, Reads};

pub(super) static FAMILY: Family = Family {
    name: "characters",
    sizes: 1..=16,
    sizes_share_terms: false,
    reads: Reads::Post(|post, size, sink| sink.character_runs(post.text(), " ", size)),
};
