//! Explains a score by deleting each word in turn, which serves every kind of model alike.

use std::ops::Range;

use rayon::prelude::*;

use crate::{Model, ModelError};

/// A post of more words is explained in this many stretches, which keeps the work linear.
const MOST_STRETCHES: usize = 128;
const MOST_SPANS: usize = 8;
/// Spans that weigh less than this share of the strongest are left out.
const LEAST_SHARE: f64 = 0.15;
/// The bytes of shortened texts, and the posts, that are scored at once.
const BATCH_BYTES: usize = 1 << 20;
const BATCH_POSTS: usize = 256;

/// A part of the original text that raises its score.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// In bytes.
    pub start: usize,
    pub end: usize,
    /// How far the log-odds of being aggressive fall when it is deleted.
    pub weight: f64,
}

impl Span {
    /// Its place as Python counts.
    pub fn in_chars(&self, text: &str) -> Range<usize> {
        self.counted(text, |part| part.chars().count())
    }

    /// Its place as JavaScript counts.
    pub fn in_utf16(&self, text: &str) -> Range<usize> {
        self.counted(text, |part| part.encode_utf16().count())
    }

    fn counted(&self, text: &str, count: fn(&str) -> usize) -> Range<usize> {
        let start = count(&text[..self.start]);
        start..start + count(&text[self.start..self.end])
    }
}

impl Model {
    /// For each text, the spans that raise its score, strongest first.
    pub fn explain(&self, texts: &[&str]) -> Result<Vec<Vec<Span>>, ModelError> {
        let mut explanations = Vec::with_capacity(texts.len());
        for texts in texts.chunks(BATCH_POSTS) {
            let stretches: Vec<_> = texts.par_iter().map(|text| self.stretches(text)).collect();
            let shortened = texts.iter().zip(&stretches).flat_map(|(text, stretches)| {
                stretches.iter().map(|cut| [&text[..cut.start], &text[cut.end..]].join(" "))
            });
            let mut without = self.margins_in_batches(shortened)?.into_iter();
            for (stretches, whole) in stretches.into_iter().zip(self.margins(texts)?) {
                let spans = stretches.into_iter().zip(&mut without).map(|(stretch, margin)| {
                    let weight = self.calibration.slope() * f64::from(whole - margin);
                    Span { start: stretch.start, end: stretch.end, weight }
                });
                explanations.push(strongest(spans.collect()));
            }
        }
        Ok(explanations)
    }

    /// The words as the model reads them. Tokens that come from one piece of text share a stretch.
    fn stretches(&self, text: &str) -> Vec<Range<usize>> {
        let mut words: Vec<Range<usize>> = Vec::new();
        for token in self.members[0].0.normalizer().spans(text) {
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
    ) -> Result<Vec<f32>, ModelError> {
        let (mut texts, mut margins) = (texts.peekable(), Vec::new());
        while texts.peek().is_some() {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some(text) = texts.next_if(|_| bytes < BATCH_BYTES) {
                bytes += text.len();
                batch.push(text);
            }
            margins.extend(self.margins(&Vec::from_iter(batch.iter().map(String::as_str)))?);
        }
        Ok(margins)
    }
}

fn strongest(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    spans.truncate(MOST_SPANS);
    let least = spans.first().map_or(0.0, |top| top.weight * LEAST_SHARE);
    spans.retain(|span| span.weight > least.max(0.0));
    spans
}
