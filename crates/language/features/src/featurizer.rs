use std::borrow::Cow;
use std::sync::Arc;

use bronca_table::{Counts, RowBuffer, RowSource, SparseRows};
use bronca_task::Labels;
use bronca_text::Document;
use rayon::prelude::*;

use crate::counter::Counter;
use crate::found::{DROPPED, Found};
use crate::frequencies::{Holders, TermWeights, total};
use crate::terms::Terms;
use crate::vocabulary::Vocabulary;
use crate::{FeatureError, Lexicon, Posts, Selection, Settings, Weighed};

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
    pub fn fit<'a>(
        settings: &Settings,
        training: impl Into<Posts<'a>>,
        labels: &Labels,
        groups: &[u32],
    ) -> Result<(Self, Counts), FeatureError> {
        let (selections, training) = (settings.selections()?, training.into());
        let posts = training.0.len();
        if labels.len() != posts {
            return Err(FeatureError::LabelCount { posts, labels: labels.len() });
        }
        if let Some(selection) = selections.iter().find(|selection| selection.reads_roles())
            && !training.have_roles()
        {
            return Err(FeatureError::NoRoles(selection.name()));
        }
        let (lexicon, found) = find(settings, &selections, &training, labels, groups);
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
        let counts = found.into_iter().map(|family| family.counts).collect();
        let counts = join_families(counts, &renumberings, featurizer.width());
        Ok((featurizer, counts))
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
    pub fn count(&self, posts: &[&Document]) -> Counts {
        let counters = || Vec::from_iter(self.vocabularies.iter().map(|_| Counter::default()));
        let workspace = || (counters(), RowBuffer::default());
        Counts::build(self.width(), posts.len(), workspace, |(counters, row), post, counts| {
            row.clear();
            for (family, counter) in self.vocabularies.iter().zip(counters) {
                let first = family.first_column as u32;
                let terms = family.count(posts[post], &self.lexicon, counter);
                row.columns.extend(terms.columns.iter().map(|number| first + number));
                row.values.extend_from_slice(terms.values);
            }
            counts.push_row(row.row());
        })
    }

    /// Turns the counts that [`Featurizer::count`] or [`Featurizer::fit`] gave into features.
    pub fn weigh(&self, counts: &Counts) -> SparseRows {
        Weighed::new(self, counts, Cow::Borrowed(&self.weights)).to_rows()
    }

    /// All rows of `counts`, weighed as if only `rows` had been the training set.
    ///
    /// Counts cannot undo the mining of insults, so that list stays the one of the whole fit.
    pub fn reweigh<'a>(
        &'a self,
        counts: &'a Counts,
        labels: &Labels,
        rows: &[usize],
    ) -> Weighed<'a> {
        let holders = Holders::count(counts, self.width(), labels, rows.iter().map(|&at| (at, at)));
        let classes = labels.counts(rows.iter().copied());
        let term_weights = TermWeights::new(&self.settings, &classes, holders.iter().map(total));
        Weighed::new(self, counts, holders.iter().map(|held| term_weights.of(held)).collect())
    }
}

fn find(
    settings: &Settings,
    selections: &[Selection],
    training: &Posts,
    labels: &Labels,
    groups: &[u32],
) -> (Lexicon, Vec<Found>) {
    let find = |posts: &Posts, lexicon| {
        let found = Found::in_shares(selections, &posts.0, labels, &lexicon);
        (lexicon, found)
    };
    if !selections.iter().any(Selection::reads_lexicon) {
        return find(training, Lexicon::default());
    }
    // The lexicon has to see every post before any is counted.
    let documents = training.documents();
    let documents = Vec::from_iter(documents.iter().map(Cow::as_ref));
    find(&Posts::from(&documents), Lexicon::fit(settings, selections, &documents, labels, groups))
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

/// Sets the families' counts side by side, under their final columns. Each shard is freed once it
/// is copied, so that the counts are never held twice.
fn join_families(families: Vec<Counts>, columns: &[Vec<u32>], width: usize) -> Counts {
    let mut families = Vec::from_iter(families.into_iter().map(Counts::into_shards));
    let shards = std::iter::from_fn(|| families.iter_mut().map(Iterator::next).collect());
    let shards: Vec<Vec<Counts>> = shards.collect();
    let join = |shards: Vec<Counts>| {
        Counts::build(width, shards[0].len(), <[RowBuffer; 2]>::default, |[own, row], post, to| {
            row.clear();
            for (family, columns) in shards.iter().zip(columns) {
                for (number, count) in family.read(post, own).iter() {
                    if columns[number as usize] != DROPPED {
                        row.columns.push(columns[number as usize]);
                        row.values.push(count);
                    }
                }
            }
            to.push_row(row.row());
        })
    };
    let mut joined = Counts::new(width);
    shards
        .into_par_iter()
        .map(join)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|it| joined.append(it));
    joined
}
