//! Groups posts by a number, such as their author's or their day's, and counts each group's labels.

use polars_core::prelude::{IntoGroupsType, PolarsResult, UInt32Chunked};

use crate::Estimate;
use crate::attacks::Attacks;

/// The rows of the posts that share a key, in the file's order.
pub struct Group<'a> {
    pub key: u32,
    pub rows: &'a [u32],
}

/// Makes something of each group of these keys and rows, in the order of their first rows.
///
/// polars is built unoptimised, to keep the build short. Its group-by on a typed column is
/// generic, and so is compiled here, with this crate's optimisation.
pub fn group_by<T>(
    keyed_rows: impl Iterator<Item = (u32, usize)>,
    mut make: impl FnMut(Group) -> T,
) -> PolarsResult<Vec<T>> {
    let (keys, rows): (Vec<u32>, Vec<u32>) = keyed_rows.map(|(key, row)| (key, row as u32)).unzip();
    let groups = UInt32Chunked::from_vec("key".into(), keys.clone()).group_tuples(false, true)?;
    let mut own_rows = Vec::new();
    let each = groups.into_idx().into_iter().map(|(first, places)| {
        own_rows.clear();
        own_rows.extend(places.iter().map(|&place| rows[place as usize]));
        make(Group { key: keys[first as usize], rows: &own_rows })
    });
    Ok(each.collect())
}

impl Group<'_> {
    pub fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        self.rows.iter().map(|&row| row as usize)
    }
}

#[derive(Clone, Debug)]
pub struct Tally {
    pub posts: usize,
    pub attacks: usize,
    /// The posts of which each head holds.
    pub heads: Box<[u32]>,
}

impl Tally {
    pub fn of(rows: impl Iterator<Item = usize> + Clone, attacks: &Attacks) -> Self {
        let count = |flags: &[bool]| rows.clone().filter(|&row| flags[row]).count();
        let heads = attacks.posts.heads.iter().map(|head| count(&head.holds) as u32).collect();
        Self { posts: rows.clone().count(), attacks: count(&attacks.is_attack), heads }
    }

    /// The share of the posts that are attacks, if there are any posts.
    pub fn rate(&self) -> Option<Estimate> {
        (self.posts > 0).then(|| Estimate::of_count(self.attacks, self.posts))
    }
}
