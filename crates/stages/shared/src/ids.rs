//! Keeps the ids of a corpus from repeating, and changes as few as it can.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

/// Of the rows that share an id, the first with the highest claim keeps it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum IdClaim {
    RowNumber,
    Given,
    /// Scores of test rows are what gets joined with other tables.
    GivenInTest,
}

/// Holds a hash of each id, since the ids themselves may not fit in memory.
#[derive(Default)]
pub struct IdCensus {
    hashes: Vec<u64>,
    claims: Vec<(Range<usize>, IdClaim)>,
}

impl IdCensus {
    pub fn add<'a>(&mut self, ids: impl Iterator<Item = &'a str>, claim: IdClaim) {
        let first = self.hashes.len();
        self.hashes.extend(ids.map(hash));
        self.claims.push((first..self.hashes.len(), claim));
    }

    pub fn finish(mut self) -> UniqueIds {
        let mut taken = self.hashes.clone();
        taken.par_sort_unstable();
        let repeats = taken.windows(2).filter(|pair| pair[0] == pair[1]);
        let changed = repeats.clone().count();
        if changed == 0 {
            return UniqueIds::default();
        }
        let mut keepers: HashMap<_, _> = repeats.map(|pair| (pair[0], None)).collect();
        self.claims.sort_by_key(|(_, claim)| Reverse(*claim));
        for row in self.claims.into_iter().flat_map(|(rows, _)| rows) {
            if let Some(keeper) = keepers.get_mut(&self.hashes[row]) {
                keeper.get_or_insert(row);
            }
        }
        UniqueIds { taken, keepers, changed }
    }
}

#[derive(Default)]
pub struct UniqueIds {
    /// Sorted.
    taken: Vec<u64>,
    /// For each id that repeats, the row that keeps it.
    keepers: HashMap<u64, Option<usize>>,
    /// How many rows get another id.
    pub changed: usize,
}

impl UniqueIds {
    /// The id as it was read, or if another row keeps that, with `#` and this row's number.
    pub fn of<'a>(&self, row: usize, id: &'a str) -> Cow<'a, str> {
        if self.changed == 0
            || self.keepers.get(&hash(id)).is_none_or(|keeper| *keeper == Some(row))
        {
            return Cow::Borrowed(id);
        }
        let mut unique = format!("{id}#{}", row + 1);
        while self.taken.binary_search(&hash(&unique)).is_ok() {
            unique.insert(id.len(), '#');
        }
        Cow::Owned(unique)
    }
}

fn hash(id: &str) -> u64 {
    xxh3_64(id.as_bytes())
}
