//! The words and hashtags that set some posts apart from others.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use bronca_text::{fold, lists, tokenize};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::ScoredPosts;
use crate::mentions::without_handles;

/// A term of fewer posts may be a name or a number that points to one of them.
const LEAST_POSTS: usize = bronca_split::LEAST_READABLE_GROUPS;
const LEAST_LETTERS: usize = 3;
/// How many times commoner a term must be inside than outside.
const LEAST_RATIO: f64 = 1.5;
/// The G statistic that chance gives one term once in twenty times.
const LEAST_EVIDENCE: f64 = 3.84;

#[derive(Clone, Copy)]
pub enum TermKind {
    Word,
    Hashtag,
}

#[derive(Serialize)]
pub struct Term {
    pub spelling: String,
    /// The shares of the posts inside and outside that hold it.
    pub inside: f64,
    pub outside: f64,
}

/// The terms that are commoner in the posts of the rows `inside` than in those `outside`, by the
/// strength of the evidence (Dunning, 1993).
pub fn marking(
    posts: &ScoredPosts,
    kind: TermKind,
    inside: &[usize],
    outside: &[usize],
) -> Vec<Term> {
    let mut found = HashMap::<u64, Counts>::default();
    for &row in inside {
        for (key, spelling) in terms(posts.text(row), kind) {
            found.entry(key).or_default().add(spelling);
        }
    }
    found.retain(|key, counts| counts.inside >= LEAST_POSTS && !STOP_WORDS.contains(key));
    outside.par_iter().flat_map_iter(|&row| terms(posts.text(row), kind)).for_each(|(key, _)| {
        if let Some(counts) = found.get(&key) {
            counts.outside.fetch_add(1, Ordering::Relaxed);
        }
    });

    // The more terms are tried, the further chance takes the best of them.
    let least_evidence = LEAST_EVIDENCE + 2.0 * (found.len() as f64).ln();
    let weigh = |Counts { spelling, inside: within, outside: without, .. }| {
        let without = without.into_inner();
        let evidence = g_statistic([within, without], [inside.len(), outside.len()]);
        let term = Term {
            spelling: match kind {
                TermKind::Word => spelling.to_lowercase(),
                TermKind::Hashtag => spelling.into(),
            },
            inside: within as f64 / inside.len() as f64,
            outside: without as f64 / outside.len().max(1) as f64,
        };
        let is_mark = evidence >= least_evidence && term.inside >= LEAST_RATIO * term.outside;
        is_mark.then_some((evidence, term))
    };
    let mut marks = Vec::from_iter(found.into_values().filter_map(weigh));
    marks.sort_by(|(a, one), (b, other)| b.total_cmp(a).then(one.spelling.cmp(&other.spelling)));
    marks.into_iter().map(|(_, term)| term).collect()
}

#[derive(Default)]
struct Counts<'a> {
    inside: usize,
    outside: AtomicUsize,
    /// The spelling that has the majority if any has, by Boyer and Moore's vote.
    spelling: &'a str,
    lead: usize,
}

impl<'a> Counts<'a> {
    fn add(&mut self, spelling: &'a str) {
        self.inside += 1;
        if self.lead == 0 {
            self.spelling = spelling;
        }
        self.lead = if self.spelling == spelling { self.lead + 1 } else { self.lead - 1 };
    }
}

static STOP_WORDS: LazyLock<HashSet<u64>> =
    LazyLock::new(|| lists::stop_words().iter().map(|word| key(word)).collect());

fn key(term: &str) -> u64 {
    xxh3_64(fold(term).as_bytes())
}

/// A post's terms, once each, with their keys.
fn terms(text: &str, kind: TermKind) -> Vec<(u64, &str)> {
    if matches!(kind, TermKind::Hashtag) && !text.contains('#') {
        return Vec::new();
    }
    let is_term = |token: &&str| match kind {
        TermKind::Word => token.len() >= LEAST_LETTERS && token.chars().all(char::is_alphabetic),
        TermKind::Hashtag => token.starts_with('#') && token.contains(char::is_alphabetic),
    };
    let tokens = without_handles(text).flat_map(tokenize).filter(is_term);
    let mut terms = Vec::from_iter(tokens.map(|term| (key(term), term)));
    terms.sort_by_key(|&(key, _)| key);
    terms.dedup_by_key(|&mut (key, _)| key);
    terms
}

/// Twice the log-likelihood ratio of two shares against one, from counts of so many posts.
fn g_statistic(counts: [usize; 2], posts: [usize; 2]) -> f64 {
    let likelihood = |count: usize, posts: usize| {
        let side = |count: usize| count as f64 * (count as f64 / posts as f64).ln();
        [count, posts - count].into_iter().filter(|&count| count > 0).map(side).sum::<f64>()
    };
    let apart = likelihood(counts[0], posts[0]) + likelihood(counts[1], posts[1]);
    2.0 * (apart - likelihood(counts[0] + counts[1], posts[0] + posts[1]))
}
