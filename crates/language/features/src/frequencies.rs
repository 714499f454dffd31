//! Document frequencies, and the filters and weights that follow from them.

use std::array::from_fn;
use std::ops::RangeInclusive;

use bronca_table::Counts;
use bronca_task::Labels;

use crate::Settings;

/// For each head, how many posts of which it does not hold, and of which it does, have a term.
pub(crate) type Held = [[u32; 2]];

/// The [`Held`] of each term.
#[derive(Clone)]
pub(crate) struct Holders {
    heads: usize,
    counts: Vec<[u32; 2]>,
}

impl Holders {
    /// For each of `width` columns. `rows` pairs rows of `counts` with their rows of `labels`.
    pub fn count(
        counts: &Counts,
        width: usize,
        labels: &Labels,
        rows: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let heads = labels.task().width();
        let mut holders = Self { heads, counts: vec![[0; 2]; width * heads] };
        for (row, labelled_as) in rows {
            holders.change(counts.row(row).columns, labels, labelled_as, |count| *count += 1);
        }
        holders
    }

    /// Changes the counts that a row with these columns adds to.
    #[inline]
    pub fn change(
        &mut self,
        columns: &[u32],
        labels: &Labels,
        row: usize,
        change: impl Fn(&mut u32),
    ) {
        for head in 0..self.heads {
            let Some(side) = labels.holds(row, head).map(usize::from) else { continue };
            for &column in columns {
                change(&mut self.counts[column as usize * self.heads + head][side]);
            }
        }
    }

    /// Adds the other's counts, whose terms have these numbers here, among `width` terms.
    pub fn add(&mut self, other: &Self, numbers: &[u32], width: usize) {
        self.counts.resize(width * self.heads, [0; 2]);
        for (&number, held) in numbers.iter().zip(other.iter()) {
            for (sum, count) in self.counts[number as usize * self.heads..].iter_mut().zip(held) {
                *sum = [sum[0] + count[0], sum[1] + count[1]];
            }
        }
    }

    pub fn select(&self, terms: &[usize]) -> Self {
        let counts = terms.iter().flat_map(|&term| self.of(term)).copied().collect();
        Self { heads: self.heads, counts }
    }

    #[inline]
    pub fn of(&self, term: usize) -> &Held {
        &self.counts[term * self.heads..][..self.heads]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Held> {
        self.counts.chunks_exact(self.heads)
    }
}

/// A term's document frequency. Where heads are labelled on different posts, it is the highest.
#[inline]
pub(crate) fn total(held: &Held) -> u32 {
    held.iter().fold(0, |most, [others, members]| most.max(others + members))
}

/// The weights of terms in few posts, which are nearly all terms.
type SmallWeights = [[f32; 16]; 16];

/// The filters and the weighting of some settings, fitted to a training set.
pub(crate) struct TermWeights<'a> {
    settings: &'a Settings,
    /// For each head, the training posts on either side of it.
    heads: Vec<([u32; 2], SmallWeights)>,
    /// The document frequencies that pass the filters.
    kept: RangeInclusive<u32>,
}

impl<'a> TermWeights<'a> {
    /// `frequencies` are those of all the terms, and are only read to apply `max_terms`.
    pub fn new(
        settings: &'a Settings,
        classes: &Held,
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
        let small = |sides: [u32; 2]| -> SmallWeights {
            let weight =
                |held: [usize; 2]| weight_for_head(settings, held.map(|n| n as u32), sides);
            from_fn(|others| from_fn(|members| weight([others, members])))
        };
        Self { settings, heads: classes.iter().map(|&sides| (sides, small(sides))).collect(), kept }
    }

    #[inline]
    pub fn keeps(&self, held: &Held) -> bool {
        self.kept.contains(&total(held))
    }

    /// A term's weight, which is 0 if a filter drops it. All heads read one row of features, so a
    /// term has the highest weight that any of them would give it.
    #[inline]
    pub fn of(&self, held: &Held) -> f32 {
        let weights = self.heads.iter().zip(held).map(|((sides, small), &held)| {
            let tabled = small.get(held[0] as usize).and_then(|row| row.get(held[1] as usize));
            tabled.copied().unwrap_or_else(|| weight_for_head(self.settings, held, *sides))
        });
        if self.keeps(held) { weights.fold(0.0, f32::max) } else { 0.0 }
    }
}

fn weight_for_head(settings: &Settings, held: [u32; 2], sides: [u32; 2]) -> f32 {
    if held == [0, 0] { 0.0 } else { settings.weighting.global(held, sides) }
}
