//! Explains a score by deleting each word in turn, which serves every kind of model alike.

use std::ops::Range;

use bronca_task::{Margins, Unobserved};
use bronca_text::is_blank;
use ndarray::Axis;
use rayon::prelude::*;
use serde::Serialize;

use crate::worst::WorstPlace;
use crate::{Model, ModelError};

/// A passage of more words is explained in this many stretches, which keeps the work linear.
const MOST_STRETCHES: usize = 128;
const MOST_SPANS: usize = 8;
/// Spans that weigh less than this share of the strongest are left out.
const LEAST_SHARE: f64 = 0.15;
/// The bytes of shortened texts, and the posts, that are scored at once.
const BATCH_BYTES: usize = 1 << 20;
const BATCH_POSTS: usize = 256;

/// For each head, the spans of one text that raise its score, strongest first.
pub type Explanation = Vec<Vec<Span>>;

/// A part of the original text that raises a score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Span {
    /// In characters.
    pub start: usize,
    pub end: usize,
    pub text: String,
    /// How far the log-odds fall when it is deleted.
    pub weight: f64,
}

impl Span {
    fn new(text: &str, bytes: &Range<usize>, weight: f64) -> Self {
        let (start, own) = (text[..bytes.start].chars().count(), &text[bytes.clone()]);
        Self { start, end: start + own.chars().count(), text: own.to_owned(), weight }
    }
}

/// A passage to explain, once for all the heads whose worst it is.
struct Subject {
    post: usize,
    bytes: Range<usize>,
    heads: Vec<usize>,
}

impl Model {
    /// Each head's spans lie in the passage that gave it its score.
    pub fn explain(&self, texts: &[&str]) -> Result<Vec<Explanation>, ModelError> {
        let mut explanations = Vec::with_capacity(texts.len());
        for texts in texts.chunks(BATCH_POSTS) {
            explanations.extend(self.explain_batch(texts)?);
        }
        Ok(explanations)
    }

    fn explain_batch(&self, texts: &[&str]) -> Result<Vec<Explanation>, ModelError> {
        let subjects = self.subjects(texts)?;
        let passage = |it: &Subject| &texts[it.post][it.bytes.clone()];
        let passages = Vec::from_iter(subjects.iter().map(passage));
        let stretches: Vec<_> = passages.par_iter().map(|text| self.stretches(text)).collect();
        let shortened = passages.iter().zip(&stretches).flat_map(|(text, stretches)| {
            stretches.iter().map(|cut| [&text[..cut.start], &text[cut.end..]].join(" "))
        });
        let (without, wholes) = (self.margins_in_batches(shortened)?, self.margins(&passages)?);

        let mut explanations = vec![vec![Vec::new(); self.task().width()]; texts.len()];
        let mut first = 0;
        for ((subject, stretches), whole) in subjects.iter().zip(stretches).zip(wholes.rows()) {
            let Subject { post, bytes, heads } = subject;
            for &head in heads {
                let slope = self.calibration.curves()[head].slope();
                let weighed = stretches.iter().enumerate().map(|(at, cut)| {
                    let fall = f64::from(whole[head] - without[(first + at, head)]);
                    (bytes.start + cut.start..bytes.start + cut.end, slope * fall)
                });
                explanations[*post][head] = strongest(texts[*post], weighed.collect());
            }
            first += stretches.len();
        }
        Ok(explanations)
    }

    fn subjects(&self, texts: &[&str]) -> Result<Vec<Subject>, ModelError> {
        let whole = |text: &&str| vec![0..text.len(); self.task().width()];
        let mut places = Vec::from_iter(texts.iter().map(whole));
        for WorstPlace { post, heads, bytes } in self.find_worst(texts, &Unobserved)?.places {
            places[post][heads].fill(bytes);
        }
        let mut subjects: Vec<Subject> = Vec::new();
        for (post, places) in places.into_iter().enumerate().filter(|it| !is_blank(texts[it.0])) {
            let first = subjects.len();
            for (head, bytes) in places.into_iter().enumerate() {
                match subjects[first..].iter_mut().find(|known| known.bytes == bytes) {
                    Some(known) => known.heads.push(head),
                    None => subjects.push(Subject { post, bytes, heads: vec![head] }),
                }
            }
        }
        Ok(subjects)
    }

    /// The words as the model reads them. Tokens that come from one piece of text share a stretch.
    fn stretches(&self, text: &str) -> Vec<Range<usize>> {
        let mut words: Vec<Range<usize>> = Vec::new();
        for token in self.members[0].normalizer().spans(text) {
            match words.last_mut() {
                Some(last) if token.start < last.end => last.end = last.end.max(token.end),
                _ if token.is_empty() => {}
                _ => words.push(token),
            }
        }
        let stretches = words.chunks(words.len().div_ceil(MOST_STRETCHES).max(1));
        stretches.map(|words| words[0].start..words[words.len() - 1].end).collect()
    }

    fn margins_in_batches(
        &self,
        texts: impl Iterator<Item = String>,
    ) -> Result<Margins, ModelError> {
        let (mut texts, mut margins) = (texts.peekable(), Margins::zeros((0, self.task().width())));
        while texts.peek().is_some() {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some(text) = texts.next_if(|_| bytes < BATCH_BYTES) {
                bytes += text.len();
                batch.push(text);
            }
            let scored = self.margins(&Vec::from_iter(batch.iter().map(String::as_str)))?;
            margins.append(Axis(0), scored.view()).expect("each batch has the same heads");
        }
        Ok(margins)
    }
}

fn strongest(text: &str, mut weighed: Vec<(Range<usize>, f64)>) -> Vec<Span> {
    weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
    weighed.truncate(MOST_SPANS);
    let least = weighed.first().map_or(0.0, |top| top.1 * LEAST_SHARE);
    weighed.retain(|&(_, weight)| weight > least.max(0.0));
    weighed.into_iter().map(|(bytes, weight)| Span::new(text, &bytes, weight)).collect()
}
