//! Periods of a calendar, and how a page writes them. All times are clock readings.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use crate::phrases::Phrases;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// From the Monday before 1 January 1970 to that day.
const SINCE_MONDAY: i64 = 3 * DAY;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Period {
    FiveMinutes,
    Hour,
    Day,
    /// From Monday.
    Week,
    Month,
    Year,
}

impl Period {
    /// The finest period that cuts so many seconds into few enough bars to see.
    pub fn for_span(seconds: i64) -> Self {
        let longest = [
            (Self::FiveMinutes, 6 * HOUR),
            (Self::Hour, 4 * DAY),
            (Self::Day, 366 * DAY),
            (Self::Week, 4 * 366 * DAY),
            (Self::Month, 30 * 366 * DAY),
        ];
        longest.into_iter().find(|&(_, most)| seconds <= most).map_or(Self::Year, |(it, _)| it)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::FiveMinutes => "five_minutes",
            Self::Hour => "hour",
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Year => "year",
        }
    }

    /// The number of the period that holds a time. Neighbours have neighbouring numbers.
    pub fn number(self, time: NaiveDateTime) -> i64 {
        match self.length() {
            Length::Seconds(length) => {
                (time.and_utc().timestamp() + SINCE_MONDAY).div_euclid(length)
            }
            Length::Months(length) => {
                i64::from(12 * time.year() + time.month0() as i32).div_euclid(length)
            }
        }
    }

    pub fn start(self, number: i64) -> NaiveDateTime {
        let start = match self.length() {
            Length::Seconds(length) => {
                DateTime::from_timestamp(number * length - SINCE_MONDAY, 0).map(|it| it.naive_utc())
            }
            Length::Months(length) => {
                let (year, month) =
                    ((number * length).div_euclid(12), (number * length).rem_euclid(12));
                NaiveDate::from_ymd_opt(year as i32, month as u32 + 1, 1).map(NaiveDateTime::from)
            }
        };
        start.unwrap_or(NaiveDateTime::MIN)
    }

    fn length(self) -> Length {
        match self {
            Self::FiveMinutes => Length::Seconds(300),
            Self::Hour => Length::Seconds(HOUR),
            Self::Day => Length::Seconds(DAY),
            Self::Week => Length::Seconds(7 * DAY),
            Self::Month => Length::Months(1),
            Self::Year => Length::Months(12),
        }
    }

    /// How many periods may lie between two ticks of an axis.
    pub fn strides(self) -> &'static [i64] {
        match self {
            Self::FiveMinutes => &[1, 2, 3, 6, 12, 24, 36],
            Self::Hour => &[1, 2, 3, 6, 12, 24, 48],
            Self::Day => &[1, 2, 7, 14, 28, 56, 91, 182],
            Self::Week => &[1, 2, 4, 8, 13, 26, 52, 104],
            Self::Month => &[1, 3, 6, 12, 24, 60, 120],
            Self::Year => &[1, 2, 5, 10, 20, 50, 100],
        }
    }

    /// In full, the period that holds a time.
    pub fn written(self, time: NaiveDateTime, phrases: &Phrases) -> String {
        let (day, month, year) = (time.day(), phrases.month(time.month()), time.year());
        match self {
            Self::FiveMinutes | Self::Hour => format!("{day} {month} {year}, {}", clock(time)),
            Self::Day | Self::Week => format!("{day} {month} {year}"),
            Self::Month => format!("{month} {year}"),
            Self::Year => year.to_string(),
        }
    }

    /// Briefly, for an axis.
    pub fn tick(self, time: NaiveDateTime, phrases: &Phrases) -> String {
        match self {
            Self::FiveMinutes | Self::Hour if time.time() != NaiveTime::MIN => clock(time),
            Self::FiveMinutes | Self::Hour | Self::Day => {
                format!("{} {}", time.day(), phrases.month(time.month()))
            }
            Self::Week | Self::Month => Self::Month.written(time, phrases),
            Self::Year => self.written(time, phrases),
        }
    }
}

enum Length {
    Seconds(i64),
    Months(i64),
}

fn clock(time: NaiveDateTime) -> String {
    format!("{:02}:{:02}", time.hour(), time.minute())
}
