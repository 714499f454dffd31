//! Runs over the lemmas of a post's insults, whatever stands between them.

use super::{Family, Reads};

pub(super) static FAMILY: Family = Family {
    name: "insults",
    sizes: 1..=9,
    sizes_share_terms: false,
    reads: Reads::Lexicon(|post, lexicon, size, sink| {
        sink.listed_runs(post, |token| lexicon.insult(token), size);
    }),
};
