//! A column of times. Whether 1/2/25 is in January or February shows only in the other rows.

mod written;

use chrono::NaiveDateTime;

pub(crate) use written::WrittenTime;

use crate::error::excerpt;
use crate::labels::is_missing;
use crate::notes::Note;

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// 1/2/25 is the first of February
    Dmy,
    /// 1/2/25 is the second of January
    Mdy,
}

/// What the dates seen so far say of their order, in constant memory.
#[derive(Default)]
pub(crate) struct OrderEvidence {
    only_day_first: usize,
    only_month_first: usize,
    /// The first that can be read both ways.
    doubtful: Option<String>,
}

impl OrderEvidence {
    pub fn add(&mut self, cell: &str, time: WrittenTime) {
        match (time.day_first, time.month_first) {
            (Some(_), None) => self.only_day_first += 1,
            (None, Some(_)) => self.only_month_first += 1,
            (one, other) if one != other => _ = self.doubtful.get_or_insert_with(|| excerpt(cell)),
            _ => {}
        }
    }

    /// With a note if the order is a guess.
    pub fn settle(self, given: Option<DateOrder>) -> (DateOrder, Option<Note>) {
        // The United States put the month first, and are nearly alone in writing PM in capitals.
        let is_american = self.doubtful.iter().any(|it| it.ends_with("AM") || it.ends_with("PM"));
        let counts = (self.only_day_first, self.only_month_first);
        let read_as = given.unwrap_or(match counts {
            (0, 0) if is_american => DateOrder::Mdy,
            (days, months) if months > days => DateOrder::Mdy,
            _ => DateOrder::Dmy,
        });
        let is_guess = given.is_none() && (counts.0 > 0) == (counts.1 > 0);
        let example = self.doubtful.filter(|_| is_guess);
        (read_as, example.map(|example| Note::DayOrMonth { example, read_as }))
    }
}

/// Gathers the cells of a column, batch by batch.
pub struct TimeColumn {
    order: Option<DateOrder>,
    times: Vec<WrittenTime>,
    evidence: OrderEvidence,
    /// How many cells are no time at all, and the first of them.
    unread: (usize, Option<String>),
}

pub struct Times {
    /// One for each cell. Those that had a zone are in UTC, and the others as they were written.
    pub moments: Vec<Option<NaiveDateTime>>,
    /// For each cell, whether it had a zone and so is an instant, not a clock's reading.
    pub zoned: Vec<bool>,
    /// Whether any had.
    pub in_utc: bool,
    pub notes: Vec<Note>,
}

impl TimeColumn {
    pub fn new(order: Option<DateOrder>) -> Self {
        Self { order, times: Vec::new(), evidence: OrderEvidence::default(), unread: (0, None) }
    }

    pub fn extend<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) {
        for cell in cells {
            let time = WrittenTime::parse(cell);
            match time {
                Some(time) => self.evidence.add(cell, time),
                None if is_missing(cell) => {}
                None => {
                    self.unread.0 += 1;
                    self.unread.1.get_or_insert_with(|| excerpt(cell));
                }
            }
            self.times.push(time.unwrap_or_default());
        }
    }

    pub fn finish(self) -> Times {
        let (order, doubt) = self.evidence.settle(self.order);
        let (mut count, mut example) = self.unread;
        for time in self.times.iter().filter(|time| time.read_as(order).is_none()) {
            // It is a date only in the order that the other rows rule out.
            let written = match order {
                DateOrder::Dmy => time.month_first.map(|it| it.format("%m/%d/%Y")),
                DateOrder::Mdy => time.day_first.map(|it| it.format("%d/%m/%Y")),
            };
            count += usize::from(written.is_some());
            example = example.or_else(|| written.map(|date| date.to_string()));
        }
        let unread = example.map(|example| Note::UnreadTimes { count, example });
        Times {
            moments: self.times.iter().map(|time| time.read_as(order)).collect(),
            zoned: self.times.iter().map(|time| time.in_utc).collect(),
            in_utc: self.times.iter().any(|time| time.in_utc),
            notes: doubt.into_iter().chain(unread).collect(),
        }
    }
}
