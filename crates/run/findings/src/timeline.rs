//! The posts of each hour, day or longer period, and the periods in which attacks peaked.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter;
use std::ops::RangeInclusive;

use chrono::{NaiveDateTime, NaiveTime};
use polars_core::prelude::PolarsResult;

use crate::attacks::Attacks;
use crate::calendar::Period;
use crate::grouping::{Tally, group_by};

/// One post in this many, at each end, has no say in the choice of the period.
const STRAYS: usize = 200;
const MOST_PEAKS: usize = 5;
/// A period is compared with this many on each side.
const NEIGHBOURS: usize = 14;
/// A peak has this many times its neighbours' usual count.
const LEAST_RISE: f64 = 1.5;
/// And it exceeds that count by this many of a Poisson count's standard deviations.
const LEAST_DEVIATIONS: f64 = 4.0;

pub struct Timeline {
    pub period: Period,
    /// How single posts' times are written: to the day if none has an hour.
    pub precision: Period,
    pub first: NaiveDateTime,
    pub last: NaiveDateTime,
    /// By number, every period that is charted or has a post.
    pub tallies: BTreeMap<i64, Tally>,
    /// A few posts from long before or after the rest would squeeze them into one bar.
    pub charted: RangeInclusive<i64>,
    /// In the order of time.
    pub peaks: Vec<Peak>,
}

pub struct Peak {
    pub number: i64,
    /// The median of the neighbours' attacks.
    pub usual: usize,
}

impl Timeline {
    /// `None` if no post has a time.
    pub fn of(attacks: &Attacks) -> PolarsResult<Option<Self>> {
        let posts = attacks.posts;
        let dated = (0..posts.len()).filter_map(|row| Some((posts.time(row)?, row)));
        let mut times = Vec::from_iter(dated.clone().map(|(time, _)| time));
        times.sort_unstable();
        let (Some(&first), Some(&last)) = (times.first(), times.last()) else { return Ok(None) };

        let strays = times.len().div_ceil(STRAYS).min(times.len() / 20);
        let (early, late) = (times[strays], times[times.len() - 1 - strays]);
        let has_hours = times.iter().any(|time| time.time() != NaiveTime::MIN);
        let precision = if has_hours { Period::FiveMinutes } else { Period::Day };
        let period = Period::for_span((late - early).num_seconds());
        let period = if period < precision { precision } else { period };

        let (early, late, origin) =
            (period.number(early), period.number(late), period.number(first));
        let keyed = dated.map(|(time, row)| ((period.number(time) - origin) as u32, row));
        let tallies = group_by(keyed, |group| {
            (origin + i64::from(group.key), Tally::of(group.rows(), attacks))
        })?;
        let mut tallies = BTreeMap::from_iter(tallies);

        let reach = (late - early) / 2 + NEIGHBOURS as i64;
        let near = Vec::from_iter(tallies.range(early - reach..=late + reach).map(|(&at, _)| at));
        let charted = near[0]..=near[near.len() - 1];
        for number in charted.clone() {
            tallies.entry(number).or_insert_with(|| Tally::of(iter::empty(), attacks));
        }
        let peaks = peaks(&Vec::from_iter(tallies.range(charted.clone())));
        Ok(Some(Self { period, precision, first, last, tallies, charted, peaks }))
    }

    pub fn charted(&self) -> impl Iterator<Item = (i64, &Tally)> + Clone {
        self.tallies.range(self.charted.clone()).map(|(&number, tally)| (number, tally))
    }
}

/// The highest summits that stand out from the periods around them. A period with no posts at all
/// is a gap in the collection, and says nothing of what is usual.
fn peaks(periods: &[(&i64, &Tally)]) -> Vec<Peak> {
    let count = |at: usize| periods.get(at).map_or(0, |(_, tally)| tally.attacks);
    let peak = |at: usize| {
        let is_summit = count(at) >= count(at + 1) && (at == 0 || count(at) > count(at - 1));
        let around = at.saturating_sub(NEIGHBOURS)..periods.len().min(at + NEIGHBOURS + 1);
        let around = around.filter(|&other| other != at && periods[other].1.posts > 0);
        let mut around = Vec::from_iter(around.map(count));
        around.sort_unstable();
        let usual = *around.get(around.len() / 2)?;
        let by_chance = usual as f64 + LEAST_DEVIATIONS * (usual as f64 + 1.0).sqrt();
        let stands_out = count(at) as f64 > by_chance.max(LEAST_RISE * usual as f64);
        (is_summit && stands_out).then(|| (count(at), Peak { number: *periods[at].0, usual }))
    };
    let mut peaks = Vec::from_iter((0..periods.len()).filter_map(peak));
    peaks.sort_by_key(|(count, peak)| Reverse(count - peak.usual));
    peaks.truncate(MOST_PEAKS);
    peaks.sort_by_key(|(_, peak)| peak.number);
    peaks.into_iter().map(|(_, peak)| peak).collect()
}
