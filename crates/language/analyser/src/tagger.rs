//! Chooses a reading for each token: the sequence with the best sum of reading and context scores.

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::reading::Reading;
use crate::source::{DataError, Sources, score};
use crate::tags::{Tag, Tags};

/// Every token has this many candidates, so the search has no branch that depends on the word.
pub(crate) const WIDTH: usize = 4;
const TAGS: usize = 1 << u8::BITS;

/// A token's likeliest readings, each with a different tag.
#[derive(Clone)]
pub(crate) struct Candidates<R> {
    /// Spare places repeat the first candidate, which wins every tie with them.
    tags: [Tag; WIDTH],
    scores: [i8; WIDTH],
    pub readings: R,
}

impl<R> Candidates<R> {
    /// `readings` must not be empty. `keep` gives what is to be held of the likeliest.
    pub fn new(mut readings: Vec<Reading>, keep: impl FnOnce(Vec<Reading>) -> R) -> Self {
        readings.sort_by_key(|reading| Reverse(reading.score));
        let mut kept = Vec::<Reading>::with_capacity(WIDTH);
        for reading in readings {
            if kept.len() < WIDTH && kept.iter().all(|other| other.tag != reading.tag) {
                kept.push(reading);
            }
        }
        let places: [_; WIDTH] = std::array::from_fn(|index| kept.get(index).unwrap_or(&kept[0]));
        let tags = places.map(|reading| reading.tag);
        let scores =
            places.map(|reading| (reading.score - kept[0].score).max(i8::MIN.into()) as i8);
        Self { tags, scores, readings: keep(kept) }
    }
}

/// One token of a sentence being tagged.
pub(crate) struct Step<'a, R: Clone> {
    candidates: Cow<'a, Candidates<R>>,
    /// The next token's best candidate after each of these.
    successors: [u8; WIDTH],
}

impl<'a, R: Clone> Step<'a, R> {
    #[inline(always)]
    pub fn new(candidates: Cow<'a, Candidates<R>>) -> Self {
        Self { candidates, successors: [0; WIDTH] }
    }
}

pub(crate) struct Tagger {
    /// The score of two neighbouring tags, left then right.
    context: Box<[[i8; TAGS]; TAGS]>,
    /// Stands before and after every sentence.
    boundary: Tag,
}

/// The best that the rest of a sentence can score from each candidate of its first token.
struct Rest {
    tags: [Tag; WIDTH],
    totals: [i32; WIDTH],
}

impl Tagger {
    pub fn load(sources: &Sources, tags: &Tags) -> Result<Self, DataError> {
        let mut context = Box::new([[0_i8; TAGS]; TAGS]);
        sources.each_row("context.tsv", |[left, right, change, _example]| {
            let (rights, change) = (tags.select(right)?, score(change)?);
            for left in tags.select(left)? {
                for right in &rights {
                    let sum = &mut context[usize::from(left.0)][usize::from(right.0)];
                    *sum = sum.saturating_add(change);
                }
            }
            Ok(())
        })?;
        Ok(Self { context, boundary: tags.required("stop")? })
    }

    /// Viterbi's search, for each token's place among its candidates. It runs from the end, so that
    /// they then come out in order.
    #[inline(always)]
    pub fn choose<'a, R: Clone>(
        &self,
        mut steps: Vec<Step<'a, R>>,
    ) -> impl Iterator<Item = (Cow<'a, Candidates<R>>, usize)> {
        let mut rest = Rest { tags: [self.boundary; WIDTH], totals: [0; WIDTH] };
        for Step { candidates, successors } in steps.iter_mut().rev() {
            let Candidates { tags, scores, .. } = **candidates;
            let mut totals = [0; WIDTH];
            for place in 0..WIDTH {
                let (total, successor) = self.best_after(tags[place], &rest);
                totals[place] = total + i32::from(scores[place]);
                successors[place] = successor;
            }
            // Only differences matter, and they stay small however long the sentence is.
            rest = Rest { tags, totals: totals.map(|total| total - totals[0]) };
        }
        let (_, mut place) = self.best_after(self.boundary, &rest);
        steps.into_iter().map(move |Step { candidates, successors }| {
            let chosen = usize::from(place);
            place = successors[chosen];
            (candidates, chosen)
        })
    }

    /// The best total after `left`, and the first candidate that reaches it.
    #[inline]
    fn best_after(&self, left: Tag, rest: &Rest) -> (i32, u8) {
        const LAST: i32 = WIDTH as i32 - 1;
        let row = &self.context[usize::from(left.0)];
        // The place rides in the low bits, so that one maximum finds both.
        let mut best = i32::MIN;
        for place in 0..WIDTH {
            let total = rest.totals[place] + i32::from(row[usize::from(rest.tags[place].0)]);
            best = best.max((total << WIDTH.ilog2()) + LAST - place as i32);
        }
        (best >> WIDTH.ilog2(), (LAST - (best & LAST)) as u8)
    }
}
