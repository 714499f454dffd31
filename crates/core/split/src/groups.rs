use std::hash::Hash;

use hashbrown::hash_table::Entry;
use hashbrown::{HashMap, HashTable};
use rayon::prelude::*;

use crate::fingerprint::Fingerprint;

/// For each text, the first row that it duplicates or retweets, or else its own row.
pub fn groups(texts: &[impl AsRef<str>]) -> Vec<u32> {
    let mut grouper = Grouper::default();
    grouper.extend(&texts.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    grouper.finish()
}

/// Finds [`groups`] in texts that arrive in batches, keeping 40 bytes of hashes a row.
#[derive(Default)]
pub struct Grouper {
    wholes: Vec<u64>,
    /// By batch, since one vector would take up to twice the room as it grew.
    openings: Vec<Vec<[u64; 4]>>,
    /// The first truncated row with each intact opening.
    truncated: HashMap<u64, u32>,
}

impl Grouper {
    pub fn extend(&mut self, texts: &[&str]) {
        for batch in texts.chunks(1 << 16) {
            let prints: Vec<_> = batch.par_iter().map(|text| Fingerprint::of(text)).collect();
            self.openings.push(prints.iter().map(|print| print.openings).collect());
            for print in prints {
                if let Some(opening) = print.intact_opening {
                    self.truncated.entry(opening).or_insert(self.wholes.len() as u32);
                }
                self.wholes.push(print.whole);
            }
        }
    }

    /// A group for every row given so far. A later row can join two earlier groups.
    pub fn finish(self) -> Vec<u32> {
        let (mut parents, cuts) = rayon::join(|| first_equal_rows(&self.wholes), || self.cuts());
        join(&mut parents, cuts);
        parents
    }

    /// Each row with each truncated row that opens as it does.
    fn cuts(&self) -> Vec<(u32, u32)> {
        let rows = (0..).zip(self.openings.iter().flatten());
        let cuts = rows.flat_map(|(row, openings)| {
            openings.iter().filter_map(move |opening| Some((row, *self.truncated.get(opening)?)))
        });
        cuts.collect()
    }
}

/// Joins the [`groups`] of rows that have the same key, such as an author. `None` joins nothing.
pub fn join_groups<Key: Hash + Eq>(
    groups: &mut [u32],
    keys: impl IntoIterator<Item = Option<Key>>,
) {
    let mut firsts = HashMap::new();
    let keyed = (0..).zip(keys).filter_map(|(row, key)| Some((row, key?)));
    join(groups, keyed.map(|(row, key)| (row, *firsts.entry(key).or_insert(row))));
}

/// Leaves each row with the first row of its group.
fn join(parents: &mut [u32], pairs: impl IntoIterator<Item = (u32, u32)>) {
    for (one, other) in pairs {
        let (one, other) = (root(parents, one), root(parents, other));
        parents[one.max(other) as usize] = one.min(other);
    }
    // A parent precedes its child, so one pass in order reaches every root.
    for row in 0..parents.len() {
        parents[row] = parents[parents[row] as usize];
    }
}

fn first_equal_rows(hashes: &[u64]) -> Vec<u32> {
    let hash_of = |row: &u32| hashes[*row as usize];
    let mut seen = HashTable::with_capacity(hashes.len());
    let first = |(row, &hash)| match seen.entry(hash, |other| hash_of(other) == hash, hash_of) {
        Entry::Occupied(earlier) => *earlier.get(),
        Entry::Vacant(slot) => *slot.insert(row).get(),
    };
    (0..).zip(hashes).map(first).collect()
}

fn root(parents: &mut [u32], mut row: u32) -> u32 {
    while parents[row as usize] != row {
        parents[row as usize] = parents[parents[row as usize] as usize];
        row = parents[row as usize];
    }
    row
}

/// Each row's group as 0, 1, 2... in order of first appearance, and how many groups there are.
pub fn renumber(groups: &[u32]) -> (Vec<usize>, usize) {
    let mut numbers = HashMap::new();
    let number = |&group| {
        let next = numbers.len();
        *numbers.entry(group).or_insert(next)
    };
    (groups.iter().map(number).collect(), numbers.len())
}

/// The items whose `text` is neither a duplicate nor a retweet of one of `others`.
pub fn unlike<T>(items: Vec<T>, text: impl Fn(&T) -> &str, others: &[&str]) -> Vec<T> {
    if items.is_empty() || others.is_empty() {
        return items;
    }
    // A group is numbered by its first row, and the others come first.
    let texts: Vec<&str> = others.iter().copied().chain(items.iter().map(text)).collect();
    let groups = groups(&texts).split_off(others.len());
    let apart = items.into_iter().zip(groups).filter(|&(_, group)| group as usize >= others.len());
    apart.map(|(item, _)| item).collect()
}
