//! Cuts spaced letters, where nothing shows the ends of words, into the fewest and longest words.

use std::ops::Range;

use super::separators::SHORTEST_KNOWN;
use super::{Dictionary, Edit};
use crate::characters::fold;

/// The most letters that one word is tried with.
const LONGEST_WORD: usize = 16;
/// This many like letters in a row are one letter held down.
const SHORTEST_STRETCH: usize = 3;

/// What each word of a reading costs.
const LONG_WORD: usize = 2;
const SHORT_WORD: usize = 3;
const STRAY_LETTER: usize = 4;

/// Letters without their spaces.
#[derive(Default)]
struct Letters {
    joined: String,
    /// One folded byte for each letter.
    plain: Vec<u8>,
    /// Where each letter starts in `joined` and among the pieces, and where the last one ends.
    starts: Vec<(usize, usize)>,
}

impl Letters {
    fn of(text: &str, pieces: &[Range<usize>]) -> Self {
        let (mut letters, mut next) = (Self::default(), 0);
        let typed = |piece: &Range<usize>| &text[piece.clone()];
        for run in pieces.chunk_by(|a, b| typed(a).eq_ignore_ascii_case(typed(b))) {
            let held = if run.len() < SHORTEST_STRETCH { 1 } else { run.len() };
            for piece in run.iter().step_by(held) {
                letters.starts.push((letters.joined.len(), next));
                letters.joined.push_str(typed(piece));
                letters.plain.push(fold(typed(piece)).bytes().next().unwrap_or_default());
                next += held;
            }
        }
        letters.starts.push((letters.joined.len(), next));
        letters
    }

    fn word(&self, letters: Range<usize>) -> &str {
        &self.joined[self.starts[letters.start].0..self.starts[letters.end].0]
    }
}

/// `pieces` are single characters of `text`.
pub(super) fn words(text: &str, pieces: &[Range<usize>], dictionary: Dictionary) -> Vec<Edit> {
    if pieces.len() < SHORTEST_KNOWN {
        return Vec::new();
    }
    let letters = Letters::of(text, pieces);
    let last_starts = cheapest_readings(&letters, dictionary);
    let (mut words, mut end) = (Vec::new(), letters.plain.len());
    let mut has_long_word = false;
    while end > 0 {
        let start = last_starts[end];
        let word = &pieces[letters.starts[start].1..letters.starts[end].1];
        has_long_word |= end - start > 1 && word.len() >= SHORTEST_KNOWN;
        words.push(word);
        end = start;
    }
    if !has_long_word {
        return Vec::new();
    }
    let edit = |word: &[Range<usize>]| {
        let joined = word.iter().map(|piece| &text[piece.clone()]).collect();
        (word[0].start..word[word.len() - 1].end, joined)
    };
    words.into_iter().rev().filter(|word| word.len() > 1).map(edit).collect()
}

/// For each number of letters, where the last word of their cheapest reading starts.
fn cheapest_readings(letters: &Letters, dictionary: Dictionary) -> Vec<usize> {
    let lengths = dictionary.sieve().word_lengths(&letters.plain);
    let (mut best, mut hopes) = (vec![(0, 0)], Vec::new());
    for end in 1..=letters.plain.len() {
        let as_word = |start: usize| {
            (best[start].0 + if end - start > 2 { LONG_WORD } else { SHORT_WORD }, start)
        };
        let as_stray = (best[end - 1].0 + STRAY_LETTER, end - 1);
        let starts = end.saturating_sub(LONGEST_WORD)..end;
        let starts = starts.filter(|&start| lengths[start] >> (end - start) & 1 == 1);
        hopes.clear();
        hopes.extend(starts.map(as_word).filter(|&hope| hope < as_stray));
        // Looking up is the slow step, so it stops at the cheapest word that is one.
        hopes.sort_unstable();
        let known = hopes.iter().find(|&&(_, start)| dictionary.knows(letters.word(start..end)));
        best.push(known.copied().unwrap_or(as_stray));
    }
    best.into_iter().map(|(_, start)| start).collect()
}
