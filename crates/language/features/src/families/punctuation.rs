//! Runs over a post's punctuation marks, read before any was dropped.

use super::{Family, Reads};

pub(super) static FAMILY: Family = Family {
    name: "punctuation",
    sizes: 1..=16,
    sizes_share_terms: false,
    reads: Reads::Post(|post, size, sink| {
        sink.character_runs(post.punctuation(), "", size);
    }),
};
