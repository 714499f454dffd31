//! The parts of the page that quote posts. Only `quote` and `posting` pass on a text, an id or an
//! author, and both give nothing in a public report.

use std::cmp::Reverse;
use std::collections::HashSet;

use minijinja::{Value, context};

use super::Page;
use crate::mentions::is_retweet;
use crate::{FindingsError, Report};

const LISTED_THREATS: usize = 500;
const POSTINGS_A_THREAT: usize = 10;
const LISTED_COPIES: usize = 10;
/// Fewer copies of a text do not explain a peak.
const LEAST_REPEATS: usize = 5;
/// A threat may lie anywhere in a long post, so it is quoted whole. Others are cut to this.
const QUOTED_LETTERS: usize = 400;

impl Page<'_> {
    /// `None` for a model that does not tell threats.
    pub(super) fn threats(&self) -> Result<Option<Value>, FindingsError> {
        let Report { posts, attacks, .. } = self.report;
        let Some(head) = attacks.threat_head() else { return Ok(None) };
        let scores = &posts.heads[head];
        let mut rows = Vec::from_iter((0..posts.len()).filter(|&row| scores.holds[row]));
        rows.sort_by(|&a, &b| scores.probabilities[b].total_cmp(&scores.probabilities[a]));
        let texts = attacks.copies(rows.iter().copied())?;
        let threat = |copies: &Vec<usize>| {
            let mut by_time = copies.clone();
            by_time.sort_by_key(|&row| posts.time(row));
            let postings =
                by_time.iter().take(POSTINGS_A_THREAT).filter_map(|&row| self.posting(row));
            Some(context! {
                text => self.quote(copies[0], usize::MAX)?,
                probability => f64::from(scores.probabilities[copies[0]]),
                postings => Vec::from_iter(postings),
                more => copies.len().saturating_sub(POSTINGS_A_THREAT),
            })
        };
        Ok(Some(context! {
            count => rows.len(),
            listed => Vec::from_iter(texts.iter().take(LISTED_THREATS).filter_map(threat)),
            unlisted => texts.len().saturating_sub(LISTED_THREATS),
        }))
    }

    /// `None` if no attack is repeated.
    pub(super) fn copies(&self) -> Result<Option<Value>, FindingsError> {
        let Report { posts, attacks, .. } = self.report;
        let mut texts = attacks.copies(attacks.rows())?;
        texts.retain(|copies| copies.len() > 1);
        texts.sort_by_key(|copies| Reverse(copies.len()));
        let copied = |copies: &Vec<usize>| {
            let rows = copies.iter().copied();
            let original = rows.clone().find(|&row| !is_retweet(posts.text(row)));
            let authors: HashSet<u32> = rows.clone().filter_map(|row| posts.author(row)).collect();
            let times = rows.clone().filter_map(|row| posts.time(row));
            context! {
                text => self.quote(original.unwrap_or(copies[0]), QUOTED_LETTERS),
                count => copies.len(),
                authors => authors.len(),
                retweets => rows.filter(|&row| is_retweet(posts.text(row))).count(),
                first => self.moment(times.clone().min()),
                last => self.moment(times.max()),
            }
        };
        Ok((!texts.is_empty()).then(|| {
            context! {
                texts => texts.len(),
                posts => texts.iter().map(Vec::len).sum::<usize>(),
                listed => Vec::from_iter(texts.iter().take(LISTED_COPIES).map(copied)),
            }
        }))
    }

    /// The most repeated texts among these attacks, and then those with the most of these terms.
    /// A text that cannot be quoted is told only if it is repeated.
    pub(super) fn examples(
        &self,
        rows: &[usize],
        terms: &[String],
        most: usize,
    ) -> Result<Vec<Value>, FindingsError> {
        let Report { posts, attacks, .. } = self.report;
        let held = |row| terms.iter().filter(|&term| posts.text(row).contains(term)).count();
        let repeats = |copies: &[usize]| copies.len().max(LEAST_REPEATS - 1);
        let mut texts = attacks.copies(rows.iter().copied())?;
        texts.sort_by_cached_key(|copies| Reverse((repeats(copies), held(copies[0]))));
        let example = |copies: &Vec<usize>| {
            let (text, count) = (self.quote(copies[0], QUOTED_LETTERS), copies.len());
            (text.is_some() || count >= LEAST_REPEATS).then(|| context! { text, count })
        };
        Ok(texts.iter().take(most).filter_map(example).collect())
    }

    fn quote(&self, row: usize, letters: usize) -> Option<String> {
        let text = self.report.discretion.may_quote().then(|| self.report.posts.text(row))?.trim();
        let cut = text.char_indices().nth(letters);
        Some(cut.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end])))
    }

    /// Who posted it, and when.
    fn posting(&self, row: usize) -> Option<Value> {
        let posts = self.report.posts;
        self.report.discretion.may_quote().then(|| {
            let time = self.moment(posts.time(row));
            context! { author => posts.author_name(row), time, id => posts.id(row) }
        })
    }
}
