//! Counts taken once, from which the features of any fold follow.
//!
//! A fold's document frequencies are the whole corpus's less those of its test rows. Most terms
//! occur in one post only. They add to that post's length and to no product with another post, so
//! one column of the same length stands for them all, and a linear model learns the same margins.

use std::sync::Arc;

use bronca_table::{RowBuffer, RowSource, SparseRows};
use bronca_task::Labels;
use bronca_text::Document;

use crate::found::{DROPPED, Found};
use crate::frequencies::{Holders, TermWeights};
use crate::row::RowBuilder;
use crate::{FeatureError, Lexicon, Posts, Selection, Settings};

/// A selection's counts in all the posts of a corpus.
pub struct Block {
    /// The terms that several posts hold.
    shared: SparseRows,
    holders: Holders,
    /// For each post, `(count, terms)`: how many terms of its own it has with that count.
    own: SparseRows,
    terms: usize,
}

impl Block {
    /// Works on the calling thread alone, so others may wait for it. Panics unless there is a
    /// label for each post.
    pub fn count(
        selection: &Selection,
        posts: &[&Document],
        labels: &Labels,
        lexicon: &Lexicon,
    ) -> Self {
        let (selections, posts) = (std::slice::from_ref(selection), Posts::from(posts));
        let found = Found::in_posts(selections, &posts.0, labels, 0, lexicon).remove(0);
        // Holders cannot tell: two posts that are labelled for different heads count as one there.
        let mut posts_with = vec![0_u32; found.terms.len()];
        found
            .counts
            .iter()
            .flat_map(|row| row.columns)
            .for_each(|&it| posts_with[it as usize] += 1);
        let order = found.by_frequency(|number| posts_with[number] > 1, |number| number as u64);
        let mut columns = vec![DROPPED; found.terms.len()];
        order.iter().zip(0..).for_each(|(&number, column)| columns[number] = column);

        let holders = found.holders.select(&order);
        let mut shared = SparseRows::new(order.len());
        let mut own = SparseRows::new(DROPPED as usize);
        let (mut own_counts, mut buffer) = (Vec::new(), RowBuffer::default());
        for post in 0..found.counts.len() {
            let row = found.counts.read(post, &mut buffer);
            shared.push(row.iter().filter_map(|(number, count)| match columns[number as usize] {
                DROPPED => {
                    own_counts.push(count as u32);
                    None
                }
                column => Some((column, count)),
            }));
            own_counts.sort_unstable();
            own.push(own_counts.chunk_by(u32::eq).map(|same| (same[0], same.len() as f32)));
            own_counts.clear();
        }
        Self { shared, holders, own, terms: found.terms.len() }
    }

    fn weights(&self, term_weights: &TermWeights, labels: &Labels, test: &[usize]) -> Vec<f32> {
        let mut holders = self.holders.clone();
        for &row in test {
            holders.change(self.shared.row(row).columns, labels, row, |count| *count -= 1);
        }
        holders.iter().map(|held| term_weights.of(held)).collect()
    }
}

/// A block with its weights in one fold.
struct Weighed<'a> {
    block: &'a Block,
    weights: Vec<f32>,
    first_column: u32,
}

/// Features for every post, with the same inner products as those of a featurizer fitted to the
/// posts outside `test`. `families` holds the blocks of each family's parts.
///
/// Panics if `settings.max_terms` is set, since blocks do not rank the terms of one post.
pub fn fold_features(
    settings: &Settings,
    families: &[Vec<Arc<Block>>],
    labels: &Labels,
    test: &[usize],
) -> Result<SparseRows, FeatureError> {
    assert_eq!(settings.max_terms, 0, "max_terms needs a featurizer");
    let posts = labels.len() - test.len();
    let mut is_trained = vec![true; labels.len()];
    test.iter().for_each(|&row| is_trained[row] = false);
    let classes = labels.counts((0..labels.len()).filter(|&row| is_trained[row]));
    let term_weights = TermWeights::new(settings, &classes, std::iter::empty());
    let own_weight = |row: usize| term_weights.of(&labels.counts(is_trained[row].then_some(row)));
    let own_weights: Vec<f32> = (0..labels.len()).map(own_weight).collect();

    let mut groups: Vec<Vec<Weighed>> = Vec::new();
    let mut width = 0;
    for family in families {
        if settings.scale_by_family || groups.is_empty() {
            groups.push(Vec::new());
        }
        for block in family {
            let weights = block.weights(&term_weights, labels, test);
            let last = groups.len() - 1;
            groups[last].push(Weighed { block, weights, first_column: width as u32 });
            width += block.shared.width();
        }
    }

    let mut features = SparseRows::new(width + labels.len());
    let mut builder = RowBuilder::new(settings.weighting);
    for (row, &own_weight) in own_weights.iter().enumerate() {
        let squares = groups.iter().map(|group| add_group(&mut builder, group, row, own_weight));
        let own_length = squares.sum::<f32>().sqrt();
        if own_length > 0.0 {
            builder.push((width + row) as u32, own_length);
        }
        builder.finish(&mut features);
    }
    if features.entries() == 0 {
        let found = families.iter().flatten().map(|block| block.terms).sum();
        return Err(FeatureError::NoTerms { found, posts });
    }
    Ok(features)
}

/// Adds a row's shared terms, and returns the squared length of its own ones.
fn add_group(builder: &mut RowBuilder, group: &[Weighed], row: usize, own_weight: f32) -> f32 {
    let mut squares = 0.0;
    for Weighed { block, weights, first_column } in group {
        builder.add(block.shared.row(row), weights, *first_column);
        for (count, terms) in block.own.row(row).iter() {
            squares += builder.add_unlisted(terms, count, own_weight);
        }
    }
    squares * builder.scale_group().powi(2)
}
