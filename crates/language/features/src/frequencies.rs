//! Document frequencies, and the filters and weights that follow from them.

use std::ops::RangeInclusive;

use bronca_table::SparseRows;

use crate::Settings;

/// For each of `width` columns, how many `[calm, aggressive]` posts among `rows` hold it.
pub(crate) fn holders(
    counts: &SparseRows,
    width: usize,
    labels: &[bool],
    rows: impl IntoIterator<Item = usize>,
) -> Vec<[u32; 2]> {
    let mut holders = vec![[0; 2]; width];
    for row in rows {
        let class = usize::from(labels[row]);
        counts.row(row).columns.iter().for_each(|&column| holders[column as usize][class] += 1);
    }
    holders
}

pub(crate) fn add_holders(sum: &mut [u32; 2], [calm, aggressive]: [u32; 2]) {
    *sum = [sum[0] + calm, sum[1] + aggressive];
}

pub(crate) fn total([calm, aggressive]: [u32; 2]) -> u32 {
    calm + aggressive
}

/// How many of the labels are `[calm, aggressive]`.
pub(crate) fn classes(labels: impl IntoIterator<Item = bool>) -> [u32; 2] {
    let mut classes = [0; 2];
    labels.into_iter().for_each(|label| classes[usize::from(label)] += 1);
    classes
}

/// The filters and the weighting of some settings, fitted to a training set.
pub(crate) struct TermWeights<'a> {
    settings: &'a Settings,
    classes: [u32; 2],
    /// The document frequencies that pass the filters.
    kept: RangeInclusive<u32>,
    /// The weights of terms in few posts, which are nearly all terms.
    small: [[f32; 16]; 16],
}

impl<'a> TermWeights<'a> {
    /// `frequencies` are those of all the terms, and are only read to apply `max_terms`.
    pub fn new(
        settings: &'a Settings,
        classes: [u32; 2],
        frequencies: impl Iterator<Item = u32>,
    ) -> Self {
        let of_posts = |share: f64| (share * f64::from(total(classes))) as u32;
        let rare = match settings.drop_rare {
            share if share < 1.0 => of_posts(share),
            count => count as u32,
        };
        let most = match settings.drop_common {
            0.0 => u32::MAX,
            share if share <= 1.0 => of_posts(share).saturating_sub(1),
            count => count as u32 - 1,
        };
        let mut kept = rare.saturating_add(1)..=most;
        if settings.max_terms > 0 {
            let mut passing: Vec<u32> = frequencies.filter(|held| kept.contains(held)).collect();
            if passing.len() > settings.max_terms {
                // Terms that tie with the first one out go too, so that their order cannot matter.
                let (_, first_out, _) =
                    passing.select_nth_unstable_by(settings.max_terms, |a, b| b.cmp(a));
                kept = *first_out + 1..=most;
            }
        }
        let mut weights = Self { settings, classes, kept, small: Default::default() };
        weights.small = std::array::from_fn(|calm| {
            std::array::from_fn(|aggressive| weights.compute([calm as u32, aggressive as u32]))
        });
        weights
    }

    pub fn keeps(&self, holders: [u32; 2]) -> bool {
        self.kept.contains(&total(holders))
    }

    /// A term's weight, which is 0 if a filter drops it.
    #[inline]
    pub fn of(&self, holders: [u32; 2]) -> f32 {
        let small =
            self.small.get(holders[0] as usize).and_then(|row| row.get(holders[1] as usize));
        small.copied().unwrap_or_else(|| self.compute(holders))
    }

    fn compute(&self, holders: [u32; 2]) -> f32 {
        if self.keeps(holders) {
            self.settings.weighting.global(holders, self.classes)
        } else {
            0.0
        }
    }
}
