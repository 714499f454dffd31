//! A post is as aggressive as its worst passage, and the whole post is one of its passages.
//!
//! Most posts are short and far from any threshold, and are scored once. The others are read in
//! stretches, and each stretch's score tells which of its passages are worth scoring. The work is
//! linear in a post's length, and no step depends on the other posts of the batch.

use std::ops::Range;

use bronca_member::Coverage;
use bronca_task::{Margins, Observer};
use bronca_text::tweet_length;
use ndarray::ArrayView1;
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
    /// The excess of the whole post, if that is one stretch and every member has read all of it.
    excess: Option<f64>,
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
                let is_settled = suspect.excess.is_some() && settled.get(post) == Some(&true);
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
        let excess = self.severity.excess(0..whole.len(), whole);
        let is_read = self.coverage(text) != Coverage::Start;
        let spaces = text.bytes().filter(|&byte| byte <= b' ').count();
        let about_words = (spaces + 2).max(text.len() / WORD_BYTES);
        let is_hopeless =
            about_words <= STRETCH && excess + reach(about_words, MOST_LEFT_OUT) <= 0.0;
        if is_read && (is_hopeless || self.keeps_whole(text)) {
            return None;
        }
        let layout = PostLayout::of(text);
        let excess = (is_read && layout.words() <= STRETCH).then_some(excess);
        (layout.words() > 0).then_some(Suspect { post, text, layout, excess })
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
            let passages = batch.par_iter().zip(excesses).map(|(&(suspect, stretch), excess)| {
                let suspect = &suspects[suspect];
                let mut passages =
                    suspect.layout.passages(stretch, suspect.excess.unwrap_or(excess));
                passages.retain(|it| {
                    self.coverage(&suspect.text[it.bytes.clone()]) != Coverage::Nothing
                });
                passages
            });
            self.weigh(suspects, batch, passages.collect(), &mut worst)?;
        }
        Ok(worst)
    }

    /// A stretch that is still unread, in parts that every member reads to the end.
    fn parts(&self, suspect: &Suspect, stretch: usize) -> Vec<Passage> {
        let unread = suspect.excess.is_none().then(|| suspect.layout.stretch(stretch));
        let (mut unread, mut parts) = (Vec::from_iter(unread), Vec::new());
        while let Some(bytes) = unread.pop() {
            match (self.coverage(&suspect.text[bytes.clone()]), halves(suspect.text, &bytes)) {
                (Coverage::Nothing, _) => {}
                (Coverage::Start, Some(halves)) => unread.extend(halves),
                _ => parts.push(Passage { bytes, handicap: BLIND_PART }),
            }
        }
        parts
    }

    /// Scores each stretch's passages and keeps the worst. Returns each stretch's highest excess,
    /// before any handicap.
    fn weigh(
        &self,
        suspects: &[Suspect],
        stretches: &[(usize, usize)],
        passages: Vec<Vec<Passage>>,
        worst: &mut Worst,
    ) -> Result<Vec<f64>, ModelError> {
        let passages = passages.iter().enumerate();
        let passages = passages.flat_map(|(at, passages)| passages.iter().map(move |it| (at, it)));
        let text = |(at, it): (usize, &Passage)| &suspects[stretches[at].0].text[it.bytes.clone()];
        let margins = self.margins(&Vec::from_iter(passages.clone().map(text)))?;

        let mut highest = vec![f64::MIN; stretches.len()];
        for ((at, passage), margins) in passages.zip(margins.rows()) {
            for (heads, worst) in self.severity.concerns().zip(&mut worst[stretches[at].0]) {
                let excess = self.severity.excess(heads, margins);
                highest[at] = highest[at].max(excess);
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
