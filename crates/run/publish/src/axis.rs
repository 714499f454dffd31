use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::wording;

#[derive(Clone, Debug)]
pub struct Axis {
    pub(crate) title: String,
    range: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// With a tick of this text at each of these values.
    pub fn new(title: &str, range: Range<f64>, ticks: Vec<(f64, String)>) -> Self {
        Self { title: title.to_owned(), range, ticks }
    }

    pub fn unit(title: &str) -> Self {
        Self::plain(title, 0.0..1.0)
    }

    /// For things numbered from 1 to `last`.
    pub fn count(title: &str, last: usize) -> Self {
        Self::whole(title, 0.5..last as f64 + 0.5, 10)
    }

    /// A little wider than the values, of which there must be a finite one.
    pub fn around(title: &str, values: impl Iterator<Item = f64> + Clone) -> Self {
        let low = values.clone().fold(f64::INFINITY, f64::min);
        let high = values.fold(f64::NEG_INFINITY, f64::max);
        let margin = (0.08 * (high - low)).max(0.01 * high.abs()).max(0.01);
        Self::plain(title, low - margin..high + margin)
    }

    /// For amounts from none to `top`.
    pub fn amounts(title: &str, top: f64) -> Self {
        Self::whole(title, 0.0..top, 6)
    }

    /// For shares from none to `top`, as percentages.
    pub fn shares(title: &str, top: f64) -> Self {
        Self::round(title, 0.0..top, 6, |share| Some(format!("{}%", tidy(100.0 * share))))
    }

    fn plain(title: &str, range: Range<f64>) -> Self {
        Self::round(title, range, 6, |value| Some(tidy(value).to_string()))
    }

    fn whole(title: &str, range: Range<f64>, most: usize) -> Self {
        let text = |value| (tidy(value).fract() == 0.0).then(|| wording::count(tidy(value) as u64));
        Self::round(title, range, most, text)
    }

    /// With at most `most` ticks, at the round values that `text` can write.
    fn round(title: &str, range: Range<f64>, most: usize, text: fn(f64) -> Option<String>) -> Self {
        let values = RangedCoordf64::from(range.clone()).key_points(most);
        let ticks = values.into_iter().filter_map(|value| Some((value, text(value)?))).collect();
        Self::new(title, range, ticks)
    }

    pub(crate) fn longest_tick(&self) -> &str {
        let texts = self.ticks.iter().map(|(_, text)| text.as_str());
        texts.max_by_key(|text| text.len()).unwrap_or_default()
    }
}

/// Rounded, because ticks are sums of inexact steps; adding 0 turns -0 into 0.
fn tidy(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks.iter().map(|&(value, _)| value).take(hint.max_num_points()).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|(at, _)| at == value);
        tick.map(|(_, text)| text.clone()).unwrap_or_default()
    }
}
