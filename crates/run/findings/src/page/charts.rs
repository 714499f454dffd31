//! The timeline's charts. A period's bar lies between its number and the next.

use bronca_publish::{Axis, Chart, Colour, Mark, PublishError};
use minijinja::{Value, context};

use super::accounts::FEW_POSTS;
use crate::grouping::Tally;
use crate::phrases::Phrases;
use crate::timeline::Timeline;

/// A chart's letters shrink with it, so a phone gets a drawing of its own.
const WIDE: (u32, u32) = (860, 270);
const NARROW: (u32, u32) = (360, 230);
const HALF: (u32, u32) = (400, 190);
const PIXELS_A_TICK: u32 = 72;
/// The part of a period's width that its bar leaves free on each side.
const BAR_MARGIN: f64 = 0.1;

pub struct Charts<'a> {
    pub timeline: &'a Timeline,
    pub phrases: Phrases,
}

impl Charts<'_> {
    /// `None` if there is only one period.
    pub fn draw(&self) -> Result<Option<Value>, PublishError> {
        if self.timeline.charted().count() < 2 {
            return Ok(None);
        }
        let drawn = |chart: Chart| chart.draw().map(Value::from);
        Ok(Some(context! {
            wide => drawn(self.attacks(WIDE))?,
            narrow => drawn(self.attacks(NARROW))?,
            posts => drawn(self.posts())?,
            rates => self.rates().map(drawn).transpose()?,
        }))
    }

    fn attacks(&self, size: (u32, u32)) -> Chart {
        let (mut marks, top) = self.bars(|tally| tally.attacks, Colour::ACCENT);
        for (place, peak) in (1..).zip(&self.timeline.peaks) {
            let height = self.timeline.tallies[&peak.number].attacks as f64;
            marks.push(Mark::Badge((peak.number as f64 + 0.5, height), u32::to_string(&place)));
        }
        self.chart("attacks_per", size, Axis::amounts("", 1.12 * top), marks)
    }

    fn posts(&self) -> Chart {
        let (marks, top) = self.bars(|tally| tally.posts, Colour::GREY);
        self.chart("posts_per", HALF, Axis::amounts("", 1.05 * top), marks)
    }

    /// A line that breaks at the periods with few posts. `None` if hardly any has enough.
    fn rates(&self) -> Option<Chart> {
        let point = |(number, tally): (i64, &Tally)| {
            let rate = tally.rate().filter(|_| tally.posts >= FEW_POSTS)?;
            Some((number as f64 + 0.5, rate.share))
        };
        let points = Vec::from_iter(self.timeline.charted().filter_map(point));
        let top = points.iter().map(|&(_, share)| share).fold(0.01, f64::max);
        let mark = |run: &[(f64, f64)]| match *run {
            [at] => Mark::Dot { at, radius: 2.0, colour: Colour::ACCENT },
            _ => Mark::Line(run.to_vec(), Colour::ACCENT),
        };
        let marks = points.chunk_by(|one, next| next.0 - one.0 == 1.0).map(mark).collect();
        let y = Axis::shares("", (1.1 * top).min(1.0));
        (points.len() > 1).then(|| self.chart("rate_per", HALF, y, marks))
    }

    /// With the height of the tallest, or 1.
    fn bars(&self, height: fn(&Tally) -> usize, colour: Colour) -> (Vec<Mark>, f64) {
        let heights = self.timeline.charted().map(|(at, tally)| (at as f64, height(tally) as f64));
        let top = heights.clone().map(|(_, height)| height).fold(1.0, f64::max);
        let bar = |(start, height): (f64, f64)| {
            Mark::Bar([(start + BAR_MARGIN, 0.0), (start + 1.0 - BAR_MARGIN, height)], colour)
        };
        (heights.filter(|&(_, height)| height > 0.0).map(bar).collect(), top)
    }

    fn chart(&self, title: &str, size: (u32, u32), y: Axis, marks: Vec<Mark>) -> Chart {
        let period = self.phrases.get(self.timeline.period.name());
        let title = self.phrases.get(title).replace("{period}", period);
        Chart { title, size, x: self.time_axis(size.0), y, marks, legend: Vec::new() }
    }

    fn time_axis(&self, width: u32) -> Axis {
        let Timeline { period, charted, .. } = self.timeline;
        let (start, end) = (*charted.start(), charted.end() + 1);
        let least = (end - start - 1) / i64::from(width / PIXELS_A_TICK - 1) + 1;
        let stride = period.strides().iter().copied().find(|&it| it >= least).unwrap_or(least);
        let numbers = charted.clone().filter(|number| number.rem_euclid(stride) == 0);
        let tick = |number| (number as f64 + 0.5, period.tick(period.start(number), &self.phrases));
        Axis::new("", start as f64..end as f64, numbers.map(tick).collect())
    }
}
