use std::sync::Arc;

use bronca_table::{SparseRow, SparseRows};
use bronca_task::Labels;
use bronca_text::Document;
use rayon::prelude::*;

use crate::counter::Counter;
use crate::found::{DROPPED, Found};
use crate::frequencies::{Holders, TermWeights, total};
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
    /// Learns from the training posts, and also returns their raw counts. `groups` has one for
    /// each post, and decides which terms stay readable.
    pub fn fit(
        settings: &Settings,
        training: &[&Document],
        labels: &Labels,
        groups: &[u32],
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
        let lexicon = Lexicon::fit(settings, &selections, training, labels, groups);
        let find = |selection| Found::in_shares(selection, training, labels, &lexicon);
        let found: Vec<Found> = selections.par_iter().map(find).collect();
        let frequencies = found.iter().flat_map(|family| family.holders.iter()).map(total);
        let term_weights = TermWeights::new(settings, &labels.counts(0..posts), frequencies);

        let keep = |family| kept_terms(family, &term_weights, groups, settings.spell_rare_terms);
        let families: Vec<_> = found.par_iter().map(keep).collect();
        let (mut vocabularies, mut renumberings, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for ((selection, family), (order, terms)) in
            selections.into_iter().zip(&found).zip(families)
        {
            vocabularies.push(Vocabulary { selection, terms, first_column: kept.len() });
            let mut columns = vec![DROPPED; family.terms.len()];
            for number in order {
                columns[number] = kept.len() as u32;
                kept.push(family.holders.of(number));
            }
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

    /// Each column's family, and its term unless too few groups of posts share that.
    pub fn terms(&self) -> impl Iterator<Item = (&'static str, Option<&str>)> {
        self.vocabularies.iter().flat_map(|family| {
            let terms = (0..family.terms.len()).map(|number| family.terms.get(number));
            terms.map(|term| (family.selection.name(), Some(term).filter(|term| !term.is_empty())))
        })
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

    /// Turns the counts that [`Featurizer::count`] or [`Featurizer::fit`] gave into features.
    pub fn weigh(&self, counts: &SparseRows) -> SparseRows {
        self.weigh_by(&self.weights, counts)
    }

    /// All rows of `counts`, weighed as if only `rows` had been the training set.
    ///
    /// Counts cannot undo the mining of insults, so that list stays the one of the whole fit.
    pub fn reweigh(&self, counts: &SparseRows, labels: &Labels, rows: &[usize]) -> SparseRows {
        let holders = Holders::count(counts, self.width(), labels, rows.iter().map(|&at| (at, at)));
        let classes = labels.counts(rows.iter().copied());
        let term_weights = TermWeights::new(&self.settings, &classes, holders.iter().map(total));
        self.weigh_by(&Vec::from_iter(holders.iter().map(|held| term_weights.of(held))), counts)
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

/// The numbers of the terms that get a column, in the order of the columns, and those terms.
///
/// Nothing of a post can be read back from them: a rare term is only its fingerprint, and ties go
/// by fingerprint, where the order of appearance would chain a post's word pairs together.
fn kept_terms(
    family: &Found,
    weights: &TermWeights,
    groups: &[u32],
    spells_all: bool,
) -> (Vec<usize>, Terms) {
    let keep = |number| weights.keeps(family.holders.of(number));
    let order = family.by_frequency(keep, |number| family.terms.key(number));
    let (sharers, mut terms) = (family.sharers(groups), Terms::with_capacity(order.len()));
    for &number in &order {
        let is_spelt = spells_all || sharers[number].is_readable();
        let spelling = if is_spelt { family.terms.get(number) } else { "" };
        terms.insert_as(family.terms.key(number), spelling);
    }
    (order, terms)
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
