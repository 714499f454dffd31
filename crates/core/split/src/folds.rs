use std::cmp::Reverse;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::classes::rarer;
use crate::{SplitError, renumber};

/// Two ascending lists that hold every row between them, each with both classes.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

/// `k` folds that test each row once, with the classes spread as evenly as the groups allow.
pub fn folds(
    labels: &[bool],
    groups: &[u32],
    k: usize,
    seed: u64,
) -> Result<Vec<Fold>, SplitError> {
    if k < 2 {
        return Err(SplitError::Folds(k));
    }
    let census = Census::take(labels, groups)?;
    let (class, count) = rarer(census.groups_by_class());
    if count < k {
        return Err(SplitError::TooFewForFolds { class, count, folds: k });
    }
    let parts = census.deal(&vec![1.0; k], seed);
    Ok((0..k).map(|part| census.fold(&parts, part)).collect())
}

/// One fold that tests about `share` of each class.
pub fn hold_out(
    labels: &[bool],
    groups: &[u32],
    share: f64,
    seed: u64,
) -> Result<Fold, SplitError> {
    if !(share > 0.0 && share < 1.0) {
        return Err(SplitError::Share(share));
    }
    let census = Census::take(labels, groups)?;
    let (class, count) = rarer(census.groups_by_class());
    if count < 2 {
        return Err(SplitError::TooFewToHoldOut { class, count });
    }
    Ok(census.fold(&census.deal(&[1.0 - share, share], seed), 1))
}

/// The largest `k` that these rows allow: the number of groups that hold the rarer class.
pub fn most_folds(labels: &[bool], groups: &[u32]) -> Result<usize, SplitError> {
    Ok(rarer(Census::take(labels, groups)?.groups_by_class()).1)
}

/// Counts indexed by label.
type ByClass = [usize; 2];

struct Census {
    group_of_row: Vec<usize>,
    rows_in_group: Vec<ByClass>,
}

impl Census {
    fn take(labels: &[bool], groups: &[u32]) -> Result<Self, SplitError> {
        if labels.len() != groups.len() {
            return Err(SplitError::Lengths { labels: labels.len(), groups: groups.len() });
        }
        let (group_of_row, count) = renumber(groups);
        let mut rows_in_group = vec![[0; 2]; count];
        for (&group, &label) in group_of_row.iter().zip(labels) {
            rows_in_group[group][usize::from(label)] += 1;
        }
        Ok(Self { group_of_row, rows_in_group })
    }

    fn groups_by_class(&self) -> ByClass {
        [0, 1].map(|class| self.rows_in_group.iter().filter(|rows| rows[class] > 0).count())
    }

    /// Random, except that the groups which are hardest to place come first: those with both
    /// classes, then the large.
    fn dealing_order(&self, seed: u64) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.rows_in_group.len()).collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        order.sort_by_key(|&group| {
            let rows = self.rows_in_group[group];
            (rows.contains(&0), Reverse(rows[0] + rows[1]))
        });
        order
    }

    /// Gives each group to the part where it adds least to the chi-squared distance from `shares`.
    fn deal(&self, shares: &[f64], seed: u64) -> Vec<usize> {
        let totals: ByClass =
            [0, 1].map(|class| self.rows_in_group.iter().map(|rows| rows[class]).sum());
        let mut groups_left = self.groups_by_class();
        let mut held: Vec<ByClass> = vec![[0; 2]; shares.len()];
        let mut parts = vec![0; self.rows_in_group.len()];
        for group in self.dealing_order(seed) {
            let rows = self.rows_in_group[group];
            // The last groups of a class must go to the parts that still lack it.
            let scarce = (0..2).find(|&class| {
                let lacking = held.iter().filter(|part| part[class] == 0).count();
                rows[class] > 0 && groups_left[class] <= lacking
            });
            let cost = |part: usize| {
                let growth = |class: usize| {
                    let squares = rows[class] * (2 * held[part][class] + rows[class]);
                    squares as f64 / totals[class] as f64
                };
                (growth(0) + growth(1)) / shares[part]
            };
            let size = |part: usize| held[part][0] + held[part][1];
            let part = (0..shares.len())
                .filter(|&part| scarce.is_none_or(|class| held[part][class] == 0))
                .min_by(|&a, &b| cost(a).total_cmp(&cost(b)).then(size(a).cmp(&size(b))))
                .expect("a class is only scarce while a part lacks it");
            parts[group] = part;
            for class in 0..2 {
                held[part][class] += rows[class];
                groups_left[class] -= usize::from(rows[class] > 0);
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
