//! The timeline's section, with what was said in each peak.

use std::cmp::Reverse;

use bronca_input::{DateOrder, Note};
use chrono::NaiveDateTime;
use minijinja::{Value, context};

use super::Page;
use super::accounts::FEW_POSTS;
use super::charts::Charts;
use crate::calendar::Period;
use crate::grouping::group_by;
use crate::terms::TermKind;
use crate::timeline::{Peak, Timeline};
use crate::{FindingsError, Report};

/// Of each kind.
const TERMS_A_PEAK: usize = 5;
const TARGETS_A_PEAK: usize = 3;
const EXAMPLES_A_PEAK: usize = 2;
/// A peak's words are set against at most about this many other attacks, evenly spread.
const COMPARED_ATTACKS: usize = 20_000;

impl Page<'_> {
    pub(super) fn when(&self) -> Result<Option<Value>, FindingsError> {
        let Report { posts, timeline: Some(timeline), .. } = self.report else { return Ok(None) };
        let dated: usize = timeline.tallies.values().map(|tally| tally.posts).sum();
        let charted: usize = timeline.charted().map(|(_, tally)| tally.posts).sum();
        let guessed_order = posts.time_notes.iter().find_map(|note| match note {
            Note::DayOrMonth { read_as: DateOrder::Dmy, .. } => Some("day_first"),
            Note::DayOrMonth { read_as: DateOrder::Mdy, .. } => Some("month_first"),
            _ => None,
        });
        let peaks = timeline.peaks.iter().map(|peak| self.peak(timeline, peak));
        Ok(Some(context! {
            first => Period::Day.written(timeline.first, &self.phrases),
            last => Period::Day.written(timeline.last, &self.phrases),
            period => timeline.period.name(),
            charts => Charts { timeline, phrases: self.phrases }.draw()?,
            few => FEW_POSTS,
            peaks => peaks.collect::<Result<Vec<_>, _>>()?,
            zone => posts.zone.map(|zone| zone.name()),
            undated => posts.len() - dated,
            uncharted => dated - charted,
            guessed_order,
        }))
    }

    pub(super) fn moment(&self, time: Option<NaiveDateTime>) -> Option<String> {
        Some(self.report.timeline.as_ref()?.precision.written(time?, &self.phrases))
    }

    fn peak(&self, timeline: &Timeline, peak: &Peak) -> Result<Value, FindingsError> {
        let (posts, period) = (self.report.posts, timeline.period);
        let is_inside =
            |row: usize| posts.time(row).is_some_and(|it| period.number(it) == peak.number);
        let rows = Vec::from_iter(self.attack_rows.iter().copied().filter(|&row| is_inside(row)));
        let stride = self.attack_rows.len().div_ceil(COMPARED_ATTACKS);
        let others = self.attack_rows.iter().copied().step_by(stride);
        let others = Vec::from_iter(others.filter(|&row| !is_inside(row)));
        let marking = |kind| self.marking(kind, &rows, &others, TERMS_A_PEAK);
        let terms = [TermKind::Hashtag, TermKind::Word].into_iter().flat_map(marking);
        let terms = Vec::from_iter(terms.map(|term| term.spelling));
        let tally = &timeline.tallies[&peak.number];
        Ok(context! {
            start => period.written(period.start(peak.number), &self.phrases),
            attacks => tally.attacks,
            posts => tally.posts,
            usual => peak.usual,
            targets => self.targets_of(&rows)?,
            examples => self.examples(&rows, &terms, EXAMPLES_A_PEAK)?,
            terms,
        })
    }

    /// The accounts that these rows, which ascend, mention most.
    fn targets_of(&self, rows: &[usize]) -> Result<Vec<Value>, FindingsError> {
        let Report { mentions, targets, attacks, .. } = self.report;
        let is_own =
            |&(_, row): &(u32, usize)| attacks.is_attack[row] && rows.binary_search(&row).is_ok();
        let own = mentions.addressed.iter().copied().filter(is_own);
        let mut counts = group_by(own, |group| (group.key, group.rows.len()))?;
        counts.retain(|&(_, count)| count > 1);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        let target = |&(account, count): &(u32, usize)| {
            let name = self.account_name("target", targets, targets.place_of(account)?);
            Some(context! { name, count })
        };
        Ok(counts.iter().take(TARGETS_A_PEAK).filter_map(target).collect())
    }
}
