//! Who attacks, and who is attacked.

use std::cmp::Reverse;

use polars_core::prelude::PolarsResult;

use crate::attacks::Attacks;
use crate::discretion::Discretion;
use crate::grouping::{Tally, group_by};
use crate::mentions::Mentions;

/// With fewer posts, an account is not ranked by its rate.
pub const LEAST_RANKED_POSTS: usize = 5;

/// Accounts with the posts that they wrote, or those that name them. The most attacks come first.
pub struct Accounts {
    pub all: Vec<Account>,
}

pub struct Account {
    number: u32,
    /// `None` where a public report withholds it.
    pub name: Option<Box<str>>,
    pub tally: Tally,
}

impl Accounts {
    pub fn authors(attacks: &Attacks, discretion: &Discretion) -> PolarsResult<Self> {
        let posts = attacks.posts;
        let written = (0..posts.len()).filter_map(|row| Some((posts.author(row)?, row)));
        Self::of(written, attacks, |author, _| {
            discretion.may_quote().then(|| posts.author_names.name(author))
        })
    }

    pub fn targets(
        attacks: &Attacks,
        mentions: &Mentions,
        discretion: &Discretion,
    ) -> PolarsResult<Self> {
        Self::of(mentions.addressed.iter().copied(), attacks, |account, tally| {
            let handle = mentions.names.name(account);
            discretion.may_name_target(handle, tally.attacks).then_some(handle)
        })
    }

    fn of<'a>(
        keyed_rows: impl Iterator<Item = (u32, usize)>,
        attacks: &Attacks,
        name: impl Fn(u32, &Tally) -> Option<&'a str>,
    ) -> PolarsResult<Self> {
        let mut all = group_by(keyed_rows, |group| {
            let tally = Tally::of(group.rows(), attacks);
            Account { number: group.key, name: name(group.key, &tally).map(Box::from), tally }
        })?;
        all.sort_unstable_by_key(|it| (Reverse((it.tally.attacks, it.tally.posts)), it.number));
        Ok(Self { all })
    }

    /// The places of those with any attack.
    pub fn by_count(&self) -> std::ops::Range<usize> {
        0..self.all.partition_point(|account| account.tally.attacks > 0)
    }

    /// Places by the low end of the rate's interval, so that a few posts do not top the list.
    pub fn by_rate(&self) -> Vec<usize> {
        let tally = |place: usize| &self.all[place].tally;
        let ranked = self.by_count().filter(|&place| tally(place).posts >= LEAST_RANKED_POSTS);
        let mut ranked =
            Vec::from_iter(ranked.filter_map(|place| Some((place, tally(place).rate()?.low))));
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        ranked.into_iter().map(|(place, _)| place).collect()
    }

    pub fn place_of(&self, number: u32) -> Option<usize> {
        self.all.iter().position(|account| account.number == number)
    }
}
