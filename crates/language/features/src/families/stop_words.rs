//! Runs over a post's stop words, whatever stands between them.

use super::{Family, Reads};

pub(super) static FAMILY: Family = Family {
    name: "stop-words",
    sizes: 1..=9,
    sizes_share_terms: false,
    reads: Reads::Lexicon(|post, lexicon, size, sink| {
        sink.listed_runs(post, |token| lexicon.stop_word(token), size);
    }),
};
