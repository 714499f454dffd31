//! Words taken apart: `p.u.t.o`, `p u t o`, `pen-de-jo`.

use std::ops::Range;

use super::{Dictionary, Edit, leet, spaced, stretches};
use crate::characters::is_letter_or_digit;

/// With fewer letters, only an insult is joined: `U.S.A.` and `x/y/z` stay.
pub(super) const SHORTEST_KNOWN: usize = 4;
/// From this many letters on, a word need not be in any list.
const SHORTEST_UNKNOWN: usize = 5;

/// Pieces of a text with one and the same character between each two.
struct Chain<'t> {
    text: &'t str,
    pieces: Vec<Range<usize>>,
}

pub(super) fn edits(text: &str, dictionary: Dictionary) -> Vec<Edit> {
    let (mut chain, mut edits) = (Chain { text, pieces: Vec::new() }, Vec::new());
    let Some(start) = before_first_chain(text) else { return edits };
    for piece in stretches(&text[start..], is_letter_or_digit) {
        let piece = start + piece.start..start + piece.end;
        if !chain.takes(&piece) {
            let earlier = edits.len();
            chain.join(dictionary, &mut edits);
            // In `a p.u.t.o`, the piece that ends one chain starts the next.
            let last = chain.pieces.pop().filter(|_| edits.len() == earlier);
            chain.pieces.clear();
            chain.pieces.extend(last.filter(|last| link(text, last, &piece).is_some()));
        }
        chain.pieces.push(piece);
    }
    chain.join(dictionary, &mut edits);
    edits
}

/// A place between two pieces, up to which nothing can be joined. Most posts have nothing at all.
fn before_first_chain(text: &str) -> Option<usize> {
    // A bit for each of the latest characters, which is set for a letter or a digit.
    let (mut letters, mut previous) = (0_u8, ' ');
    let (at, _) = text.char_indices().find(|&(_, character)| {
        letters = letters << 1 | u8::from(is_letter_or_digit(character));
        let is_parted = parts_syllables(previous) & (letters & 0b111 == 0b101);
        previous = character;
        is_parted | (letters & 0b11_1111 == 0b01_0101)
    })?;
    let mut earlier = text[..at].char_indices().rev().skip("p u ".len());
    Some(earlier.find(|&(_, character)| !is_letter_or_digit(character)).map_or(0, |(at, _)| at))
}

#[inline]
fn parts_syllables(separator: char) -> bool {
    matches!(separator, '.' | '-' | '_')
}

/// The separator between two pieces of one word, and whether both are single characters.
#[inline]
fn link(text: &str, left: &Range<usize>, right: &Range<usize>) -> Option<(char, bool)> {
    // Nearly all neighbours are two words with a space between them.
    if text.as_bytes()[left.end] == b' ' && left.len().max(right.len()) > 2 {
        return None;
    }
    let only = |bytes: Range<usize>| {
        let mut characters = text[bytes].chars();
        characters.next().filter(|_| characters.as_str().is_empty())
    };
    let separator = only(left.end..right.start)?;
    let is_spelled = only(left.clone()).is_some() && only(right.clone()).is_some();
    (is_spelled || parts_syllables(separator)).then_some((separator, is_spelled))
}

impl Chain<'_> {
    #[inline]
    fn takes(&self, piece: &Range<usize>) -> bool {
        match self.pieces.as_slice() {
            [first, second, ..] => {
                let last = &self.pieces[self.pieces.len() - 1];
                link(self.text, last, piece) == link(self.text, first, second)
            }
            _ => false,
        }
    }

    #[inline]
    fn join(&self, dictionary: Dictionary, edits: &mut Vec<Edit>) {
        let [first, second, ..] = self.pieces.as_slice() else { return };
        match link(self.text, first, second) {
            Some((_, true)) if self.pieces.len() < 3 => {}
            Some((' ', _)) => edits.extend(spaced::words(self.text, &self.pieces, dictionary)),
            Some((separator, is_spelled)) => {
                let (bytes, word) = self.joined();
                let plain = leet::undo_digits(&word, dictionary).unwrap_or(word);
                let is_closed = separator == '.' && self.text[bytes.end..].starts_with('.');
                if dictionary.is_offensive(&plain)
                    || (is_spelled && is_word(&plain, is_closed, dictionary))
                {
                    edits.push((bytes, plain));
                }
            }
            None => {}
        }
    }

    fn joined(&self) -> Edit {
        let pieces = &self.pieces;
        let word = pieces.iter().map(|piece| &self.text[piece.clone()]).collect();
        (pieces[0].start..pieces[pieces.len() - 1].end, word)
    }
}

/// Whether letters that were spelled out are a word. `is_closed` says that a full stop ends them.
fn is_word(letters: &str, is_closed: bool, dictionary: Dictionary) -> bool {
    if !letters.chars().all(char::is_alphabetic) {
        return false;
    }
    let length = letters.chars().count();
    if letters.contains(char::is_lowercase) {
        length >= SHORTEST_UNKNOWN || (length >= SHORTEST_KNOWN && dictionary.knows(letters))
    } else {
        // Capitals are likelier an acronym: `U.N.A.M`, `I.S.S.S.T.E.`.
        length >= SHORTEST_UNKNOWN && (!is_closed || dictionary.knows(letters))
    }
}
