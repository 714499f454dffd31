use std::cmp::Reverse;

use bronca_table::SparseRows;
use bronca_text::Document;
use rayon::prelude::*;

use crate::counter::Counter;
use crate::frequencies::{add_holders, holders, total};
use crate::terms::Terms;
use crate::{Lexicon, Selection};

/// Stands, in a renumbering of terms, for one that gets no column.
pub(crate) const DROPPED: u32 = u32::MAX;

/// Fewer posts than this are not worth a vocabulary of their own, on another thread.
const LEAST_SHARE: usize = 4096;

/// All the terms that a selection finds in some posts, before any is filtered out.
pub(crate) struct Found {
    pub terms: Terms,
    /// Its columns are the terms' numbers. Its width says nothing: it was set before they came.
    pub counts: SparseRows,
    pub holders: Vec<[u32; 2]>,
}

impl Found {
    /// As [`in_posts`](Self::in_posts), on all threads.
    pub fn in_shares(
        selection: &Selection,
        posts: &[&Document],
        labels: &[bool],
        lexicon: &Lexicon,
    ) -> Self {
        let share = posts.len().div_ceil(rayon::current_num_threads()).max(LEAST_SHARE);
        let share = share.next_multiple_of(SparseRows::SHARD_ROWS);
        let shares = posts.par_chunks(share).zip(labels.par_chunks(share));
        let found = shares.map(|(posts, labels)| Self::in_posts(selection, posts, labels, lexicon));
        found
            .reduce_with(Self::join)
            .unwrap_or_else(|| Self::in_posts(selection, &[], &[], lexicon))
    }

    /// Terms stay in order of first appearance, so the result is the same wherever the posts were cut.
    fn join(mut self, mut later: Self) -> Self {
        let numbers = self.terms.insert_all(&later.terms);
        self.holders.resize(self.terms.len(), [0; 2]);
        for (&number, held) in numbers.iter().zip(later.holders) {
            add_holders(&mut self.holders[number as usize], held);
        }
        later.counts.renumber(&numbers);
        self.counts.append(later.counts);
        self
    }

    pub fn in_posts(
        selection: &Selection,
        posts: &[&Document],
        labels: &[bool],
        lexicon: &Lexicon,
    ) -> Self {
        let (mut terms, mut counter) = (Terms::default(), Counter::default());
        let mut counts = SparseRows::new(DROPPED as usize);
        for post in posts {
            counter.read(selection, post, lexicon, &mut terms);
            counts.push_row(counter.tally(terms.len()));
        }
        Self { holders: holders(&counts, terms.len(), labels, 0..posts.len()), terms, counts }
    }

    /// The numbers of the terms to keep, the most frequent first.
    pub fn by_frequency(&self, keep: impl Fn([u32; 2]) -> bool) -> Vec<usize> {
        let numbers = 0..self.holders.len();
        let mut order: Vec<usize> = numbers.filter(|&number| keep(self.holders[number])).collect();
        order.sort_by_key(|&number| Reverse(total(self.holders[number])));
        order
    }
}
