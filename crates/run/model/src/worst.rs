//! A post is as aggressive as its worst passage, and the whole post is one of its passages.
//!
//! Most posts are short and far from any threshold, and are scored once. The others are read in
//! stretches, and each stretch's score tells which of its passages are worth scoring. The work is
//! linear in a post's length, and no step depends on the other posts of the batch. Nor does a
//! label's score depend on the other labels: each weighs only the passages that it asked for.

use std::ops::Range;

use bronca_member::Coverage;
use bronca_task::{Margins, Observer};
use bronca_text::tweet_length;
use ndarray::{Array2, ArrayView1};
use rayon::prelude::*;

use crate::passages::{BLIND_PART, LONGEST_SENTENCE, Passage, PostLayout, STRETCH, halves, reach};
use crate::{Model, ModelError};

/// Few words have more bytes, their space included.
const WORD_BYTES: usize = 10;
/// The share of a short post that its worst passage seldom leaves out more of.
const MOST_LEFT_OUT: f64 = 0.8;
/// The posts that are laid out, and the stretches that are scored, at once.
const BATCH: usize = 1024;

/// The margins of a batch of posts, and where they come from.
pub struct Findings {
    pub margins: Margins,
    /// In the order of the posts, and only where it is not the whole post.
    pub places: Vec<WorstPlace>,
}

/// The part of a post that best tells why some heads have their margins.
pub struct WorstPlace {
    pub post: usize,
    pub heads: Range<usize>,
    pub bytes: Range<usize>,
}

/// A post that has to be looked into.
struct Suspect<'t> {
    post: usize,
    text: &'t str,
    layout: PostLayout,
    /// For each concern, the excess of the whole post, unless none of its passages could matter.
    excesses: Vec<Option<f64>>,
    /// Whether it is one stretch, and every member has read all of it.
    is_short: bool,
}

/// A passage to score.
struct Candidate {
    passage: Passage,
    /// A bit for each concern that asked for it.
    concerns: u128,
}

#[derive(Clone)]
struct ScoredPassage {
    passage: Passage,
    excess: f64,
    margins: Vec<f32>,
}

/// For each suspect and each concern, the worst passage so far.
type Worst = Vec<Vec<Option<ScoredPassage>>>;

impl Model {
    pub(crate) fn find_worst(
        &self,
        texts: &[&str],
        observer: &dyn Observer,
    ) -> Result<Findings, ModelError> {
        let mut findings = Findings { margins: self.margins(texts)?, places: Vec::new() };
        let settled = self.settled_classes(&findings.margins);
        for first in (0..texts.len()).step_by(BATCH) {
            let posts = (first..texts.len().min(first + BATCH)).into_par_iter().with_min_len(64);
            let suspects = posts.filter_map(|post| {
                let suspect = self.suspect(post, texts[post], findings.margins.row(post))?;
                let is_settled = suspect.is_short && settled.get(post) == Some(&true);
                (!is_settled).then_some(suspect)
            });
            let suspects: Vec<_> = suspects.collect();
            for (suspect, worst) in suspects.iter().zip(self.search(&suspects, observer)?) {
                self.conclude(suspect, worst, &mut findings);
            }
        }
        Ok(findings)
    }

    /// Whether each post, as a whole, has a class that is not calm. A short one keeps that class.
    fn settled_classes(&self, margins: &Margins) -> Vec<bool> {
        let is_not = |calm| self.calibration.scores(margins).verdicts.column(calm).mapv(|is| !is);
        self.severity.calm_class.map_or(Vec::new(), |calm| is_not(calm).to_vec())
    }

    fn suspect<'t>(
        &self,
        post: usize,
        text: &'t str,
        whole: ArrayView1<f32>,
    ) -> Option<Suspect<'t>> {
        let is_read = self.coverage(text) != Coverage::Start;
        let spaces = text.bytes().filter(|&byte| byte <= b' ').count();
        let about_words = (spaces + 2).max(text.len() / WORD_BYTES);
        let is_brief = is_read && about_words <= STRETCH;
        let hopeful = |heads| {
            let excess = self.severity.excess(heads, whole);
            (!is_brief || excess + reach(about_words, MOST_LEFT_OUT) > 0.0).then_some(excess)
        };
        let excesses = || self.severity.concerns().map(hopeful);
        if excesses().all(|excess| excess.is_none()) || (is_read && self.keeps_whole(text)) {
            return None;
        }
        let (layout, excesses) = (PostLayout::of(text), excesses().collect());
        let is_short = is_read && layout.words() <= STRETCH;
        (layout.words() > 0).then_some(Suspect { post, text, layout, excesses, is_short })
    }

    fn keeps_whole(&self, text: &str) -> bool {
        let limits = self.members.iter().map(|member| member.normalizer().settings().whole_up_to);
        limits.min().is_some_and(|limit| limit > 0 && tweet_length(text) <= limit)
    }

    fn coverage(&self, text: &str) -> Coverage {
        let coverages = self.members.iter().map(|member| member.coverage(text));
        coverages.max().unwrap_or(Coverage::Nothing)
    }

    fn search(&self, suspects: &[Suspect], observer: &dyn Observer) -> Result<Worst, ModelError> {
        let mut worst = vec![vec![None; self.severity.concerns().count()]; suspects.len()];
        let stretches =
            suspects.iter().enumerate().flat_map(|(suspect, Suspect { layout, .. })| {
                (0..layout.stretches()).map(move |stretch| (suspect, stretch))
            });
        let stretches = Vec::from_iter(stretches);
        for (batch, done) in stretches.chunks(BATCH).zip((0..).step_by(BATCH)) {
            observer.progress("reading passages", done, Some(stretches.len() as u64))?;
            let parts =
                batch.par_iter().map(|&(suspect, stretch)| self.parts(&suspects[suspect], stretch));
            let excesses = self.weigh(suspects, batch, parts.collect(), &mut worst)?;
            let passages = batch.par_iter().enumerate().map(|(at, &(suspect, stretch))| {
                self.candidates(&suspects[suspect], stretch, excesses.row(at))
            });
            self.weigh(suspects, batch, passages.collect(), &mut worst)?;
        }
        Ok(worst)
    }

    /// The passages of a stretch that any concern asks for, given the highest excesses of its parts.
    fn candidates(
        &self,
        suspect: &Suspect,
        stretch: usize,
        parts: ArrayView1<f64>,
    ) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::new();
        for (concern, &whole) in suspect.excesses.iter().enumerate() {
            let Some(whole) = whole else { continue };
            let excess = if suspect.is_short { whole } else { parts[concern] };
            let earlier = candidates.len();
            for passage in suspect.layout.passages(stretch, excess) {
                match candidates[..earlier].iter_mut().find(|known| known.passage == passage) {
                    Some(known) => known.concerns |= 1 << concern,
                    None => candidates.push(Candidate { passage, concerns: 1 << concern }),
                }
            }
        }
        let coverage = |passage: &Passage| self.coverage(&suspect.text[passage.bytes.clone()]);
        candidates.retain(|it| coverage(&it.passage) != Coverage::Nothing);
        candidates
    }

    /// A stretch that is still unread, in parts that every member reads to the end.
    fn parts(&self, suspect: &Suspect, stretch: usize) -> Vec<Candidate> {
        let unread = (!suspect.is_short).then(|| suspect.layout.stretch(stretch));
        let (mut unread, mut parts) = (Vec::from_iter(unread), Vec::new());
        while let Some(bytes) = unread.pop() {
            match (self.coverage(&suspect.text[bytes.clone()]), halves(suspect.text, &bytes)) {
                (Coverage::Nothing, _) => {}
                (Coverage::Start, Some(halves)) => unread.extend(halves),
                _ => {
                    let passage = Passage { bytes, handicap: BLIND_PART };
                    parts.push(Candidate { passage, concerns: u128::MAX });
                }
            }
        }
        parts
    }

    /// Scores each stretch's passages and keeps the worst. Returns each stretch's highest excess
    /// for each concern, before any handicap.
    fn weigh(
        &self,
        suspects: &[Suspect],
        stretches: &[(usize, usize)],
        passages: Vec<Vec<Candidate>>,
        worst: &mut Worst,
    ) -> Result<Array2<f64>, ModelError> {
        let passages = passages.iter().enumerate();
        let passages = passages.flat_map(|(at, passages)| passages.iter().map(move |it| (at, it)));
        let text = |(at, it): (usize, &Candidate)| {
            &suspects[stretches[at].0].text[it.passage.bytes.clone()]
        };
        let margins = self.margins(&Vec::from_iter(passages.clone().map(text)))?;

        let mut highest =
            Array2::from_elem((stretches.len(), self.severity.concerns().count()), f64::MIN);
        for ((at, Candidate { passage, concerns }), margins) in passages.zip(margins.rows()) {
            let suspect = stretches[at].0;
            for (concern, heads) in self.severity.concerns().enumerate() {
                if concerns & (1 << concern) == 0 || suspects[suspect].excesses[concern].is_none() {
                    continue;
                }
                let worst = &mut worst[suspect][concern];
                let excess = self.severity.excess(heads, margins);
                highest[(at, concern)] = highest[(at, concern)].max(excess);
                let excess = excess - self.severity.handicap(passage);
                // Ties go by place, since the order of scoring depends on the batch.
                let is_worse = |known: &ScoredPassage| {
                    let place = |it: &Passage| (it.bytes.start, it.bytes.end);
                    (excess, place(&known.passage)) > (known.excess, place(passage))
                };
                if worst.as_ref().is_none_or(is_worse) {
                    let (passage, margins) = (passage.clone(), margins.to_vec());
                    *worst = Some(ScoredPassage { passage, excess, margins });
                }
            }
        }
        Ok(highest)
    }

    fn conclude(&self, suspect: &Suspect, worst: Vec<Option<ScoredPassage>>, found: &mut Findings) {
        let post = suspect.post;
        for (heads, worst) in self.severity.concerns().zip(worst) {
            let Some(ScoredPassage { passage, excess, margins }) = worst else { continue };
            let whole = found.margins.row_mut(post);
            let is_worse = excess > self.severity.excess(heads.clone(), whole.view());
            if is_worse {
                let handicap = self.severity.handicap(&passage);
                self.severity.assign(heads.clone(), whole, margins[..].into(), handicap);
            }
            // No single word tells in the score of a very long text.
            if is_worse || suspect.layout.words() > LONGEST_SENTENCE {
                found.places.push(WorstPlace { post, heads, bytes: passage.bytes });
            }
        }
    }
}
