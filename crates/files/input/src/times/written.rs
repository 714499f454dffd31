//! One date and time as a file spells it, in English, Spanish or numbers alone.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use super::DateOrder;

#[rustfmt::skip]
const MONTHS: [[&str; 2]; 12] = [
    ["january", "enero"], ["february", "febrero"], ["march", "marzo"], ["april", "abril"],
    ["may", "mayo"], ["june", "junio"], ["july", "julio"], ["august", "agosto"],
    ["september", "septiembre"], ["october", "octubre"], ["november", "noviembre"],
    ["december", "diciembre"],
];
/// Weekdays, and the words that stand between the parts of a date.
#[rustfmt::skip]
const FILLERS: [&str; 25] = [
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "lunes", "martes",
    "miércoles", "miercoles", "jueves", "viernes", "sábado", "sabado", "domingo", "del", "las",
    "at", "horas", "hrs", "st", "nd", "rd", "m",
];
/// Hours east of Greenwich. A zone that is not here leaves the time unread.
#[rustfmt::skip]
const ZONES: [(&str, i64); 11] = [
    ("z", 0), ("utc", 0), ("gmt", 0), ("est", -5), ("edt", -4), ("cst", -6), ("cdt", -5),
    ("mst", -7), ("mdt", -6), ("pst", -8), ("pdt", -7),
];

/// The moment under each order of day and month. They differ only for dates such as 1/2/25.
#[derive(Clone, Copy, Default)]
pub struct WrittenTime {
    pub day_first: Option<NaiveDateTime>,
    pub month_first: Option<NaiveDateTime>,
    /// Whether it had a zone, and so is now in UTC.
    pub in_utc: bool,
}

impl WrittenTime {
    pub fn parse(cell: &str) -> Option<Self> {
        let cell = cell.trim();
        let number = (!cell.contains(':')).then(|| cell.replace(',', ".").parse().ok());
        let time = match number.flatten() {
            Some(number) => Self::of_number(number),
            None => DateParts::of(&cell.to_lowercase())?.moments(),
        };
        time.filter(|time| time.day_first.or(time.month_first).is_some())
    }

    pub fn read_as(self, order: DateOrder) -> Option<NaiveDateTime> {
        match order {
            DateOrder::Dmy => self.day_first,
            DateOrder::Mdy => self.month_first,
        }
    }

    /// As ISO 8601.
    pub fn show(self, order: DateOrder) -> Option<String> {
        let zone = if self.in_utc { "Z" } else { "" };
        Some(format!("{:?}{zone}", self.read_as(order)?))
    }

    pub fn show_if_clear(self) -> Option<String> {
        self.show(DateOrder::Dmy).filter(|_| self.day_first == self.month_first)
    }

    /// Each way to count time gives numbers of its own size for the years that posts have.
    fn of_number(number: f64) -> Option<Self> {
        const SPREADSHEET_DAYS_TO_1970: f64 = 25_569.0;
        let (seconds, in_utc) = match number {
            3e4..8e4 => (((number - SPREADSHEET_DAYS_TO_1970) * 86_400.0).round(), false),
            1.97e7..2.2e7 => {
                let date = NaiveDate::parse_from_str(&number.to_string(), "%Y%m%d").ok()?;
                (date.and_time(NaiveTime::MIN).and_utc().timestamp() as f64, false)
            }
            3e8..5e9 => (number, true),
            3e11..5e12 => (number / 1e3, true),
            3e14..5e15 => (number / 1e6, true),
            3e17..5e18 => (number / 1e9, true),
            _ => return None,
        };
        let moment = Some(DateTime::from_timestamp(seconds as i64, 0)?.naive_utc());
        Some(Self { day_first: moment, month_first: moment, in_utc })
    }
}

#[derive(Default)]
struct DateParts<'a> {
    /// Those of the date, as they are written.
    numbers: Vec<&'a str>,
    month: Option<u32>,
    clock: Option<[u32; 3]>,
    is_afternoon: Option<bool>,
    offset: Option<TimeDelta>,
}

impl<'a> DateParts<'a> {
    fn of(mut rest: &'a str) -> Option<Self> {
        let mut parts = Self::default();
        while let Some(first) = rest.chars().next() {
            let is_after_clock = parts.clock.is_some();
            match first {
                '0'..='9' => parts.add_number(&mut rest)?,
                '+' | '-' if is_after_clock && parts.add_offset(&mut rest).is_some() => {}
                // JavaScript names the zone again, in brackets.
                '(' if parts.offset.is_some() => break,
                _ if first.is_alphabetic() => {
                    parts.add_word(take(&mut rest, char::is_alphabetic))?
                }
                _ => rest = &rest[first.len_utf8()..],
            }
        }
        Some(parts)
    }

    fn add_number(&mut self, rest: &mut &'a str) -> Option<()> {
        let digits = take(rest, |it| it.is_ascii_digit() || it == ':');
        if !digits.contains(':') {
            self.numbers.push(digits);
            return (self.numbers.len() <= 3).then_some(());
        }
        let mut units = digits.split(':').map(|unit| unit.parse().ok());
        let clock = [units.next()??, units.next()??, units.next().unwrap_or(Some(0))?];
        if let Some(fraction) = rest.strip_prefix(['.', ',']) {
            *rest = fraction.trim_start_matches(|it: char| it.is_ascii_digit());
        }
        self.clock.replace(clock).is_none().then_some(())
    }

    /// Leaves `rest` alone if the sign is only a dash between the hour and the date.
    fn add_offset(&mut self, rest: &mut &'a str) -> Option<()> {
        let (sign, mut after) = rest.split_at(1);
        let digits = take(&mut after, |it| it.is_ascii_digit() || it == ':').replace(':', "");
        let number: i64 = digits.parse().ok().filter(|_| !self.numbers.is_empty())?;
        let minutes = match digits.len() {
            1 | 2 => number * 60,
            3 | 4 => number / 100 * 60 + number % 100,
            _ => return None,
        };
        self.offset = Some(TimeDelta::minutes(if sign == "-" { -minutes } else { minutes }));
        *rest = after;
        Some(())
    }

    fn add_word(&mut self, word: &str) -> Option<()> {
        let is_month = |names: &[&str; 2]| names.iter().any(|name| name.starts_with(word));
        let month = MONTHS.iter().position(is_month).filter(|_| word.len() >= 3);
        let zone = ZONES.iter().find(|(name, _)| *name == word);
        match (word, month, zone) {
            ("a" | "am", ..) if self.clock.is_some() => self.is_afternoon = Some(false),
            ("p" | "pm", ..) if self.clock.is_some() => self.is_afternoon = Some(true),
            ("mañana" | "madrugada", ..) => self.is_afternoon = Some(false),
            ("tarde" | "mediodía", ..) => self.is_afternoon = Some(true),
            ("noche", ..) => self.is_afternoon = Some(self.clock?[0] != 12),
            // The later one wins, since `mar` may have been a Tuesday.
            (_, Some(month), _) => self.month = Some(month as u32 + 1),
            (_, _, Some((_, hours))) => {
                self.offset = self.offset.or(Some(TimeDelta::hours(*hours)))
            }
            _ => _ = FILLERS.iter().find(|filler| filler.starts_with(word))?,
        }
        Some(())
    }

    fn moments(&self) -> Option<WrittenTime> {
        let [hour, minute, second] = self.clock.unwrap_or_default();
        let hour = match self.is_afternoon {
            Some(is_afternoon) if hour <= 12 => hour % 12 + 12 * u32::from(is_afternoon),
            _ => hour,
        };
        let clock = NaiveTime::from_hms_opt(hour, minute, second)?;
        let at = |year: &str, month: Option<u32>, day: &str| {
            let date = NaiveDate::from_ymd_opt(full_year(year)?, month?, day.parse().ok()?)?;
            Some(date.and_time(clock) - self.offset.unwrap_or_default())
        };
        let [day_first, month_first] = match (&self.numbers[..], self.month) {
            (&[year, day], Some(_)) if year.len() == 4 => [at(year, self.month, day); 2],
            (&[day, year], Some(_)) => [at(year, self.month, day); 2],
            (&[year, month, day], _) if year.len() == 4 => [at(year, month.parse().ok(), day); 2],
            (&[one, other, year], _) => {
                [at(year, other.parse().ok(), one), at(year, one.parse().ok(), other)]
            }
            _ => return None,
        };
        Some(WrittenTime { day_first, month_first, in_utc: self.offset.is_some() })
    }
}

fn full_year(digits: &str) -> Option<i32> {
    match (digits.len(), digits.parse().ok()?) {
        (2, year @ 70..) => Some(1900 + year),
        (2, year) => Some(2000 + year),
        (4, year @ 1900..2200) => Some(year),
        _ => None,
    }
}

fn take<'a>(rest: &mut &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let (taken, after) = rest.split_at(rest.find(|it| !belongs(it)).unwrap_or(rest.len()));
    *rest = after;
    taken
}
