use std::cmp::Reverse;

use bronca_split::Sharers;
use bronca_table::Counts;
use bronca_task::Labels;
use rayon::prelude::*;

use crate::counter::Counter;
use crate::frequencies::{Holders, total};
use crate::posts::{Post, in_chunks};
use crate::terms::Terms;
use crate::{Lexicon, Selection};

/// Stands, in a renumbering of terms, for one that gets no column.
pub(crate) const DROPPED: u32 = u32::MAX;

/// Fewer posts than this are not worth a vocabulary of their own, on another thread.
const LEAST_SHARE: usize = 1024;

/// All the terms that a selection finds in some posts, before any is filtered out.
pub(crate) struct Found {
    pub terms: Terms,
    /// Its columns are the terms' numbers. Its width says nothing: it was set before they came.
    pub counts: Counts,
    pub holders: Holders,
}

impl Found {
    /// As [`in_posts`](Self::in_posts) for all posts, on all threads.
    pub fn in_shares(
        selections: &[Selection],
        posts: &[Post],
        labels: &Labels,
        lexicon: &Lexicon,
    ) -> Vec<Self> {
        let share = posts.len().div_ceil(rayon::current_num_threads()).max(LEAST_SHARE);
        let share = share.next_multiple_of(Counts::SHARD_ROWS);
        let find =
            |(index, posts)| Self::in_posts(selections, posts, labels, index * share, lexicon);
        let join = |first: Vec<Self>, later: Vec<Self>| {
            first.into_par_iter().zip(later).map(|(first, later)| first.join(later)).collect()
        };
        let found = posts.par_chunks(share).enumerate().map(find);
        found.reduce_with(join).unwrap_or_else(|| find((0, &[])))
    }

    /// Terms stay in order of first appearance, so the result is the same wherever the posts were cut.
    fn join(mut self, mut later: Self) -> Self {
        let numbers = self.terms.insert_all(&later.terms);
        self.holders.add(&later.holders, &numbers, self.terms.len());
        later.counts.renumber(&numbers);
        self.counts.append(later.counts);
        self
    }

    /// What each selection finds. The posts' labels start at the row `first`.
    pub fn in_posts(
        selections: &[Selection],
        posts: &[Post],
        labels: &Labels,
        first: usize,
        lexicon: &Lexicon,
    ) -> Vec<Self> {
        let start = |_| (Counter::default(), Terms::default(), Counts::new(DROPPED as usize));
        let mut families = Vec::from_iter(selections.iter().map(start));
        in_chunks(posts, |posts| {
            for (selection, (counter, terms, counts)) in selections.iter().zip(&mut families) {
                for post in posts {
                    counter.read(selection, post, lexicon, &mut *terms);
                    counts.push_row(counter.tally(terms.len()));
                }
            }
        });
        let finish = |(_, terms, counts): (_, Terms, _)| {
            let rows = (0..posts.len()).zip(first..);
            Self { holders: Holders::count(&counts, terms.len(), labels, rows), terms, counts }
        };
        families.into_iter().map(finish).collect()
    }

    /// The numbers of the terms to keep, the most frequent first, and those that tie by `tie`.
    pub fn by_frequency(
        &self,
        keep: impl Fn(usize) -> bool,
        tie: impl Fn(usize) -> u64,
    ) -> Vec<usize> {
        let kept = self.holders.iter().enumerate().filter(|&(number, _)| keep(number));
        let mut order = Vec::from_iter(kept.map(|(at, held)| (Reverse(total(held)), tie(at), at)));
        order.sort_unstable();
        order.into_iter().map(|(.., number)| number).collect()
    }

    /// For each term, the groups of posts that hold it.
    pub fn sharers(&self, groups: &[u32]) -> Vec<Sharers> {
        let mut sharers = vec![Sharers::default(); self.terms.len()];
        for (row, &group) in self.counts.iter().zip(groups) {
            row.columns.iter().for_each(|&number| sharers[number as usize].add(group));
        }
        sharers
    }
}
