use std::cmp::Reverse;

use bronca_task::Labels;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::classes::rarest;
use crate::{SplitError, renumber};

/// Two ascending lists that hold every row between them, each with every class.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

/// `k` folds that test each row once, with the classes spread as evenly as the groups allow.
pub fn folds(
    labels: &Labels,
    groups: &[u32],
    k: usize,
    seed: u64,
) -> Result<Vec<Fold>, SplitError> {
    if k < 2 {
        return Err(SplitError::Folds(k));
    }
    let census = Census::take(labels, groups)?;
    let (class, count) = rarest(labels.task(), &census.groups_by_class);
    if count < k {
        return Err(SplitError::TooFewForFolds { class, count, folds: k });
    }
    let parts = census.deal(&vec![1.0; k], seed);
    Ok((0..k).map(|part| census.fold(&parts, part)).collect())
}

/// One fold that tests about `share` of each class.
pub fn hold_out(
    labels: &Labels,
    groups: &[u32],
    share: f64,
    seed: u64,
) -> Result<Fold, SplitError> {
    if !(share > 0.0 && share < 1.0) {
        return Err(SplitError::Share(share));
    }
    let census = Census::take(labels, groups)?;
    let (class, count) = rarest(labels.task(), &census.groups_by_class);
    if count < 2 {
        return Err(SplitError::TooFewToHoldOut { class, count });
    }
    Ok(census.fold(&census.deal(&[1.0 - share, share], seed), 1))
}

/// The largest `k` that these rows allow: the number of groups that hold the rarest class.
pub fn most_folds(labels: &Labels, groups: &[u32]) -> Result<usize, SplitError> {
    Ok(rarest(labels.task(), &Census::take(labels, groups)?.groups_by_class).1)
}

/// A class here is one side of one head: the rows of which it does not hold, then those of which
/// it does. So a row belongs to a class for each head that it has a label for.
struct Census {
    group_of_row: Vec<usize>,
    classes: usize,
    /// For each group, its rows in each class.
    rows_in_groups: Vec<u32>,
    groups_by_class: Vec<[u32; 2]>,
}

impl Census {
    fn take(labels: &Labels, groups: &[u32]) -> Result<Self, SplitError> {
        if labels.len() != groups.len() {
            return Err(SplitError::Lengths { labels: labels.len(), groups: groups.len() });
        }
        let (group_of_row, count) = renumber(groups);
        let heads = labels.task().width();
        let mut rows_in_groups = vec![[0; 2]; count * heads];
        let mut groups_by_class = vec![[0; 2]; heads];
        for (row, &group) in group_of_row.iter().enumerate() {
            for head in 0..heads {
                let Some(side) = labels.holds(row, head).map(usize::from) else { continue };
                let rows = &mut rows_in_groups[group * heads + head][side];
                groups_by_class[head][side] += u32::from(*rows == 0);
                *rows += 1;
            }
        }
        let rows_in_groups = rows_in_groups.into_flattened();
        Ok(Self { group_of_row, classes: 2 * heads, rows_in_groups, groups_by_class })
    }

    fn groups(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.rows_in_groups.chunks(self.classes)
    }

    /// Random, except that the groups which are hardest to place come first: those with the most
    /// classes, then the large.
    fn dealing_order(&self, seed: u64) -> Vec<(usize, &[u32])> {
        let mut order: Vec<_> = self.groups().enumerate().collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        order.sort_by_cached_key(|(_, rows)| {
            let lacking = rows.iter().filter(|&&rows| rows == 0).count();
            (lacking, Reverse(rows.iter().sum::<u32>()))
        });
        order
    }

    /// Gives each group to the part where it adds least to the chi-squared distance from `shares`.
    fn deal(&self, shares: &[f64], seed: u64) -> Vec<usize> {
        let classes = || 0..self.classes;
        let total = |class: usize| self.groups().map(|rows| f64::from(rows[class])).sum();
        let totals: Vec<f64> = classes().map(total).collect();
        let mut groups_left = self.groups_by_class.as_flattened().to_vec();
        let mut held = vec![vec![0; self.classes]; shares.len()];
        let mut parts = vec![0; self.groups().len()];
        for (group, rows) in self.dealing_order(seed) {
            // The last groups of a class must go to the parts that still lack it.
            let scarce = classes().find(|&class| {
                let lacking = held.iter().filter(|part| part[class] == 0).count();
                rows[class] > 0 && groups_left[class] as usize <= lacking
            });
            let cost = |part: usize| {
                let growth = |class: usize| {
                    let (added, held) = (f64::from(rows[class]), f64::from(held[part][class]));
                    added * (2.0 * held + added) / totals[class]
                };
                classes().map(growth).sum::<f64>() / shares[part]
            };
            let size = |part: usize| held[part].iter().sum::<u32>();
            let part = (0..shares.len())
                .filter(|&part| scarce.is_none_or(|class| held[part][class] == 0))
                .min_by(|&a, &b| cost(a).total_cmp(&cost(b)).then(size(a).cmp(&size(b))))
                .expect("a class is only scarce while a part lacks it");
            parts[group] = part;
            for class in classes() {
                held[part][class] += rows[class];
                groups_left[class] -= u32::from(rows[class] > 0);
            }
        }
        parts
    }

    fn fold(&self, parts: &[usize], tested: usize) -> Fold {
        let rows = 0..self.group_of_row.len();
        let (test, train) = rows.partition(|&row| parts[self.group_of_row[row]] == tested);
        Fold { train, test }
    }
}
