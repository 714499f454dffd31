//! Counts one family's terms in a post. Fitting, counting and scoring all go through here.

use std::mem::take;

use bronca_table::SparseRow;
use bronca_text::Document;
use prefetch_index::prefetch_index;
use rayon::current_num_threads;

use crate::families::{Reads, Sink};
use crate::fingerprints::{FingerprintMap, fingerprint};
use crate::terms::Numbering;
use crate::{Lexicon, Selection};

/// Working memory for one family and one vocabulary. What it has seen never changes a result.
#[derive(Default)]
pub(crate) struct Counter {
    sink: Sink,
    cache: TokenCache,
    /// The post's terms as they come; then the distinct ones, in order of first appearance.
    found: Vec<u32>,
    /// A count for each term of the vocabulary, all 0 between posts.
    counts: Vec<u32>,
    values: Vec<f32>,
}

impl Counter {
    #[inline]
    pub fn read<N: Numbering>(
        &mut self,
        selection: &Selection,
        post: &Document,
        lexicon: &Lexicon,
        mut vocabulary: N,
    ) {
        let Self { sink, cache, found, .. } = self;
        found.clear();
        sink.batch.restart::<N>();
        match selection.family.reads {
            Reads::Post(read) | Reads::Roles(read) => {
                selection.each_size(|size| read(post, size, sink));
            }
            Reads::Lexicon(read) => selection.each_size(|size| read(post, lexicon, size, sink)),
            Reads::Token(read) => {
                return cache.gather(post, found, |token, numbers| {
                    sink.batch.restart::<N>();
                    selection.each_size(|size| read(token, size, sink));
                    vocabulary.number(&sink.batch, numbers);
                });
            }
        }
        vocabulary.number(&sink.batch, found);
    }

    /// The terms of the post just read, repeats included.
    pub fn found(&self) -> &[u32] {
        &self.found
    }

    /// The distinct terms of the post just read, each with its count.
    #[inline]
    pub fn tally(&mut self, vocabulary_size: usize) -> SparseRow<'_> {
        self.counts.resize(vocabulary_size, 0);
        let (found, counts) = (self.found.as_mut_slice(), self.counts.as_mut_slice());
        let mut distinct = 0;
        for position in 0..found.len() {
            // Free of branches, since whether a term repeats cannot be predicted.
            let term = found[position];
            found[distinct] = term;
            distinct += usize::from(counts[term as usize] == 0);
            counts[term as usize] += 1;
        }
        let columns = &found[..distinct];
        self.values.clear();
        self.values.extend(columns.iter().map(|&term| take(&mut counts[term as usize]) as f32));
        SparseRow { columns, values: &self.values }
    }
}

/// The caches of all threads together hold this many terms at most, in about 100 MB.
const ALL_CACHES: usize = 1 << 24;
/// Past this size, a cache gains only words that are seldom met again.
const ONE_CACHE: usize = 1 << 22;
/// A token takes the room of about this many terms.
const TOKEN_SIZE: usize = 8;
/// Few tokens have more terms than this.
const USUAL_TERMS: usize = 40;

/// The terms of the tokens met so far.
#[derive(Default)]
struct TokenCache {
    /// The size, in terms, at which it starts afresh.
    limit: Option<usize>,
    /// Where each token's list starts.
    starts: FingerprintMap,
    /// For each token, how many terms it has and then their numbers.
    lists: Vec<u32>,
    post_keys: Vec<u64>,
    post_starts: Vec<u32>,
}

impl TokenCache {
    /// Appends the terms of all the post's tokens. `work_out` appends those of a new token.
    #[inline]
    fn gather(
        &mut self,
        post: &Document,
        found: &mut Vec<u32>,
        mut work_out: impl FnMut(&str, &mut Vec<u32>),
    ) {
        let limit =
            *self.limit.get_or_insert_with(|| ONE_CACHE.min(ALL_CACHES / current_num_threads()));
        if self.lists.len() + TOKEN_SIZE * self.starts.len() > limit {
            self.starts = FingerprintMap::with_capacity(self.starts.len());
            self.lists.clear();
        }
        let Self { starts, lists, post_keys, post_starts, .. } = self;
        post_keys.clear();
        post_keys.extend(post.tokens().map(fingerprint).inspect(|&key| starts.prefetch(key)));
        post_starts.clear();
        for (token, &key) in post.tokens().zip(&*post_keys) {
            let start = starts.get_or_insert(key, || {
                let start = lists.len();
                lists.push(0);
                work_out(token, lists);
                lists[start] = (lists.len() - start - 1) as u32;
                start as u32
            });
            // The lines that a list of the usual length lies in.
            [0, 16, 32].into_iter().for_each(|term| prefetch_index(&*lists, start as usize + term));
            post_starts.push(start);
        }
        let list = |&start: &u32| &lists[start as usize + 1..][..lists[start as usize] as usize];
        for start in post_starts.iter() {
            let (terms, length) = (list(start), found.len());
            // A copy of a fixed size needs no branch on the token's length.
            match lists[*start as usize + 1..].first_chunk::<USUAL_TERMS>() {
                Some(block) if terms.len() <= USUAL_TERMS => found.extend_from_slice(block),
                _ => found.extend_from_slice(terms),
            }
            found.truncate(length + terms.len());
        }
    }
}
