//! Explains a score by deleting each word in turn, which serves every kind of model alike.

use std::ops::Range;

use bronca_calibration::Curve;
use bronca_task::Margins;
use ndarray::Axis;
use rayon::prelude::*;
use serde::Serialize;

use crate::{Model, ModelError};

/// A post of more words is explained in this many stretches, which keeps the work linear.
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

impl Model {
    pub fn explain(&self, texts: &[&str]) -> Result<Vec<Explanation>, ModelError> {
        let mut explanations = Vec::with_capacity(texts.len());
        for texts in texts.chunks(BATCH_POSTS) {
            let stretches: Vec<_> = texts.par_iter().map(|text| self.stretches(text)).collect();
            let shortened = texts.iter().zip(&stretches).flat_map(|(text, stretches)| {
                stretches.iter().map(|cut| [&text[..cut.start], &text[cut.end..]].join(" "))
            });
            let (without, wholes) = (self.margins_in_batches(shortened)?, self.margins(texts)?);
            let mut first = 0;
            for (post, stretches) in stretches.iter().enumerate() {
                let spans = |(head, curve): (usize, &Curve)| {
                    let fall = |at: usize| wholes[(post, head)] - without[(first + at, head)];
                    let weights =
                        (0..stretches.len()).map(|at| curve.slope() * f64::from(fall(at)));
                    strongest(texts[post], stretches.iter().zip(weights).collect())
                };
                explanations
                    .push(self.calibration.curves().iter().enumerate().map(spans).collect());
                first += stretches.len();
            }
        }
        Ok(explanations)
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

fn strongest(text: &str, mut weighed: Vec<(&Range<usize>, f64)>) -> Vec<Span> {
    weighed.sort_by(|a, b| b.1.total_cmp(&a.1));
    weighed.truncate(MOST_SPANS);
    let least = weighed.first().map_or(0.0, |top| top.1 * LEAST_SHARE);
    weighed.retain(|&(_, weight)| weight > least.max(0.0));
    weighed.into_iter().map(|(bytes, weight)| Span::new(text, bytes, weight)).collect()
}
