use std::ops::Range;

use bronca_table::SparseRow;
use bronca_text::Document;

use crate::counter::Counter;
use crate::terms::Terms;
use crate::{Lexicon, Selection};

/// One family's share of a featurizer's columns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vocabulary {
    pub selection: Selection,
    /// The most frequent first, which keeps the busy columns together in the processor's cache.
    pub terms: Terms,
    pub first_column: usize,
}

impl Vocabulary {
    pub fn columns(&self) -> Range<usize> {
        self.first_column..self.first_column + self.terms.len()
    }

    /// The post's known terms, by their number within the family, each with its count.
    #[inline]
    pub fn count<'c>(
        &self,
        post: &Document,
        lexicon: &Lexicon,
        counter: &'c mut Counter,
    ) -> SparseRow<'c> {
        counter.read(&self.selection, post, lexicon, &self.terms);
        counter.tally(self.terms.len())
    }
}
