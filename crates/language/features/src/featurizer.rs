use std::sync::Arc;

use bronca_table::{SparseRow, SparseRows};
use bronca_text::{Document, Place};
use rayon::prelude::*;

use crate::counter::Counter;
use crate::found::{DROPPED, Found};
use crate::frequencies::{TermWeights, classes, holders, total};
use crate::row::RowBuilder;
use crate::terms::Terms;
use crate::vocabulary::Vocabulary;
use crate::{FeatureError, Lexicon, Settings};

/// A fitted vocabulary with its weights. Each family has a run of consecutive columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Featurizer {
    pub(crate) settings: Settings,
    pub(crate) lexicon: Lexicon,
    pub(crate) vocabularies: Arc<[Vocabulary]>,
    /// For each column, how many training posts hold it.
    pub(crate) frequencies: Vec<u32>,
    pub(crate) weights: Vec<f32>,
}

impl Featurizer {
    /// Learns from the training posts, and also returns their raw counts.
    pub fn fit(
        settings: &Settings,
        training: &[&Document],
        labels: &[bool],
    ) -> Result<(Self, SparseRows), FeatureError> {
        let selections = settings.selections()?;
        let posts = training.len();
        if labels.len() != posts {
            return Err(FeatureError::LabelCount { posts, labels: labels.len() });
        }
        let is_untagged = |post: &&Document| post.roles().len() < post.tokens().len();
        if let Some(selection) = selections.iter().find(|selection| selection.reads_roles())
            && training.iter().any(is_untagged)
        {
            return Err(FeatureError::NoRoles(selection.name()));
        }
        let lexicon = Lexicon::fit(settings, &selections, training, labels);
        let find = |selection| Found::in_shares(selection, training, labels, &lexicon);
        let found: Vec<Found> = selections.par_iter().map(find).collect();
        let all_holders = found.iter().flat_map(|family| &family.holders);
        let frequencies = all_holders.map(|&held| total(held));
        let term_weights = TermWeights::new(settings, classes(labels.iter().copied()), frequencies);

        let (mut vocabularies, mut renumberings, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for (selection, family) in selections.into_iter().zip(&found) {
            let order = family.by_frequency(|held| term_weights.keeps(held));
            let (mut terms, first_column) = (Terms::with_capacity(order.len()), kept.len());
            let mut columns = vec![DROPPED; family.terms.len()];
            for number in order {
                columns[number] = first_column as u32 + terms.insert(family.terms.get(number));
                kept.push(family.holders[number]);
            }
            vocabularies.push(Vocabulary { selection, terms, first_column });
            renumberings.push(columns);
        }
        if kept.is_empty() {
            let found = found.iter().map(|family| family.terms.len()).sum();
            return Err(FeatureError::NoTerms { found, posts });
        }
        let featurizer = Self {
            settings: settings.clone(),
            lexicon,
            vocabularies: vocabularies.into(),
            frequencies: kept.iter().map(|&held| total(held)).collect(),
            weights: kept.iter().map(|&held| term_weights.of(held)).collect(),
        };
        Ok((featurizer, join_families(&found, &renumberings, posts, kept.len())))
    }

    pub fn width(&self) -> usize {
        self.weights.len()
    }

    /// A column's family and term. Panics if there is no such column.
    pub fn describe(&self, column: usize) -> (&'static str, &str) {
        let holder = self.vocabularies.iter().find(|family| family.columns().contains(&column));
        let family = holder.expect("the column is below the width");
        (family.selection.name(), family.terms.get(column - family.first_column))
    }

    /// How often each post holds each known term.
    pub fn count(&self, posts: &[&Document]) -> SparseRows {
        let workspace =
            || (Vec::from_iter(self.vocabularies.iter().map(|_| Counter::default())), Vec::new());
        SparseRows::build(self.width(), posts.len(), workspace, |(counters, row), post, counts| {
            for (family, counter) in self.vocabularies.iter().zip(counters) {
                let first = family.first_column as u32;
                let terms = family.count(posts[post], &self.lexicon, counter);
                row.extend(terms.iter().map(|(number, count)| (first + number, count)));
            }
            counts.push(row.drain(..));
        })
    }

    /// Every occurrence of a known term in a post: its column, and the place that gave it.
    pub fn occurrences(&self, post: &Document) -> Vec<(usize, Place)> {
        let (mut found, mut buffer) = (Vec::new(), String::new());
        for family in self.vocabularies.iter() {
            family.selection.terms(post, &self.lexicon, &mut buffer, &mut |term, place| {
                if let Some(number) = family.terms.find(term) {
                    found.push((family.first_column + number as usize, place));
                }
            });
        }
        found
    }

    /// Turns the counts that [`Featurizer::count`] or [`Featurizer::fit`] gave into features.
    pub fn weigh(&self, counts: &SparseRows) -> SparseRows {
        self.weigh_by(&self.weights, counts)
    }

    /// All rows of `counts`, weighed as if only `rows` had been the training set.
    ///
    /// Counts cannot undo the mining of insults, so that list stays the one of the whole fit.
    pub fn reweigh(&self, counts: &SparseRows, labels: &[bool], rows: &[usize]) -> SparseRows {
        let holders = holders(counts, self.width(), labels, rows.iter().copied());
        let frequencies = holders.iter().map(|&held| total(held));
        let classes = classes(rows.iter().map(|&row| labels[row]));
        let term_weights = TermWeights::new(&self.settings, classes, frequencies);
        let weights: Vec<f32> = holders.iter().map(|&held| term_weights.of(held)).collect();
        self.weigh_by(&weights, counts)
    }

    fn weigh_by(&self, weights: &[f32], counts: &SparseRows) -> SparseRows {
        let builder = || RowBuilder::new(self.settings.weighting);
        SparseRows::build(self.width(), counts.len(), builder, |builder, row, features| {
            for group in self.scaled_together(counts.row(row)) {
                builder.add(group, weights, 0);
                builder.scale_group();
            }
            builder.finish(features);
        })
    }

    /// The stretches of a row that share a scale. A row lists its families in order.
    fn scaled_together<'a>(&self, row: SparseRow<'a>) -> impl Iterator<Item = SparseRow<'a>> {
        let skipped = if self.settings.scale_by_family { 0 } else { self.vocabularies.len() - 1 };
        let mut start = 0;
        self.vocabularies[skipped..].iter().map(move |family| {
            let is_before_end = |&column: &u32| (column as usize) < family.columns().end;
            let stretch = start..start + row.columns[start..].partition_point(is_before_end);
            start = stretch.end;
            SparseRow { columns: &row.columns[stretch.clone()], values: &row.values[stretch] }
        })
    }
}

/// Sets the families' counts side by side, under their final columns.
fn join_families(found: &[Found], columns: &[Vec<u32>], posts: usize, width: usize) -> SparseRows {
    SparseRows::build(width, posts, Vec::new, |row, post, counts| {
        for (family, columns) in found.iter().zip(columns) {
            let terms = family.counts.row(post).iter();
            let renumbered = terms.map(|(number, count)| (columns[number as usize], count));
            row.extend(renumbered.filter(|&(column, _)| column != DROPPED));
        }
        counts.push(row.drain(..));
    })
}
