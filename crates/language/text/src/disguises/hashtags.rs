//! A hashtag as its words apart: at underscores, at capitals, and else where the dictionary says.

use std::ops::Range;

use super::{Dictionary, Edit, stretches};
use crate::characters::fold;
use crate::scanner::{Kind, scan};

/// The lengths of the runs of letters that are cut by the dictionary.
const CUT: Range<usize> = 5..65;
/// Where the writer marked some words, a shorter part is taken for one word.
const SHORTEST_MARKED_CUT: usize = 8;
/// The commonest words, which are likelier than any that they spell together: `que me`, not `queme`.
const COMMON_WORDS: [&str; 27] = [
    "al", "de", "el", "en", "es", "la", "le", "lo", "me", "mi", "ni", "no", "se", "si", "su", "te",
    "tu", "un", "ya", "yo", "que", "los", "las", "con", "por", "una", "you",
];
/// The dictionary knows so many other words of one or two letters that they would explain anything.
const SHORT_WORDS: [&str; 10] = ["a", "y", "o", "ha", "ir", "va", "mx", "is", "of", "my"];
/// Beside letters that no word explains, a shorter insult is likelier to be there by chance.
const SHORTEST_SURE_INSULT: usize = 6;
const SHORTEST_UNKNOWN: usize = 3;

/// What the parts of a reading cost. Of two that are otherwise alike, the harmless one wins.
const COMMON_WORD: usize = 5;
const SHORT_WORD: usize = 4;
const WORD: usize = 10;
const INSULT: usize = 12;
const UNKNOWN: usize = 15;
const UNKNOWN_LETTER: usize = 4;

pub(super) fn edits(text: &str, dictionary: Dictionary) -> Vec<Edit> {
    let mut edits = Vec::new();
    // With no early exit, this tests many bytes at once.
    if !text.bytes().fold(false, |found, byte| found | (byte == b'#')) {
        return edits;
    }
    for tag in hashtags(text) {
        let typed = &text[tag.clone()];
        if !typed.contains(char::is_alphabetic) || dictionary.own.lists(typed) {
            continue;
        }
        let is_glued = text[..tag.start].ends_with(|before: char| !before.is_whitespace());
        let (mut end, mut gap) = (tag.start, if is_glued { " " } else { "" });
        for word in words(typed, dictionary) {
            edits.push((end..tag.start + word.start, gap.to_owned()));
            (end, gap) = (tag.start + word.end, " ");
        }
        edits.extend((end < tag.end).then(|| (end..tag.end, String::new())));
    }
    edits
}

/// Only the stretches between spaces that hold a `#` are scanned.
fn hashtags(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let chunks = std::iter::from_fn(move || {
        let sign = end + text[end..].find('#')?;
        let start = text[..sign].rfind(' ').map_or(0, |space| space + 1);
        end = text[sign..].find(' ').map_or(text.len(), |space| sign + space);
        Some(start..end)
    });
    chunks.flat_map(|chunk| {
        let tags = scan(&text[chunk.clone()]).filter(|(kind, _)| *kind == Kind::Hashtag);
        tags.map(move |(_, tag)| chunk.start + tag.start..chunk.start + tag.end)
    })
}

fn words(tag: &str, dictionary: Dictionary) -> Vec<Range<usize>> {
    let parts = stretches(tag, |character| !matches!(character, '#' | '_')).collect();
    let parts = cut(tag, parts, marked_starts);
    let shortest = if parts.len() > 1 { SHORTEST_MARKED_CUT } else { CUT.start };
    let starts = |part: &str| {
        let mut found = None;
        let look = || {
            found = known_starts(part, dictionary);
            found.is_some()
        };
        let has_words = part.len() >= shortest && dictionary.indexes.has_words.get_or(part, look);
        has_words.then(|| found.or_else(|| known_starts(part, dictionary)))?
    };
    cut(tag, parts, |part| starts(part).unwrap_or_default())
}

/// Cuts each part at the places that `starts` finds inside it.
fn cut(
    tag: &str,
    parts: Vec<Range<usize>>,
    starts: impl Fn(&str) -> Vec<usize>,
) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    for part in parts {
        let mut start = part.start;
        for at in starts(&tag[part.clone()]).into_iter().chain([part.len()]) {
            pieces.push(start..part.start + at);
            start = part.start + at;
        }
    }
    pieces
}

/// Where capitals or a closing number show that a word starts: `Fuera|AMLO|Ya|2024`.
fn marked_starts(part: &str) -> Vec<usize> {
    let characters: Vec<_> = part.char_indices().collect();
    // One digit may be a disguised letter.
    let number = part.trim_end_matches(|character: char| character.is_ascii_digit()).len();
    let starts_word = |&place: &usize| {
        let (before, (at, here)) = (characters[place - 1].1, characters[place]);
        let opens_lower = characters.get(place + 1).is_some_and(|(_, next)| next.is_lowercase());
        (here.is_uppercase() && (before.is_lowercase() || opens_lower))
            || (at == number && part.len() - number > 1)
    };
    (1..characters.len()).filter(starts_word).map(|place| characters[place].0).collect()
}

/// The last part of the cheapest reading of some letters.
#[derive(Clone, Copy)]
struct Reading {
    cost: usize,
    start: usize,
    is_known: bool,
}

/// Where words start inside a run of letters, if a reading of it can be trusted: one of known words
/// alone, or one whose insults are too long to be chance.
fn known_starts(run: &str, dictionary: Dictionary) -> Option<Vec<usize>> {
    if !CUT.contains(&run.chars().count()) || dictionary.knows(run) {
        return None;
    }
    let letters = fold(run);
    let places: Vec<usize> = run.char_indices().map(|(at, _)| at).collect();
    if letters.len() != places.len() || !letters.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let best = cheapest_readings(&letters, dictionary);
    let (mut words, mut end, mut all_known) = (Vec::new(), letters.len(), true);
    while end > 0 {
        let Reading { start, is_known, .. } = best[end]?;
        all_known &= is_known;
        words.push(start..end);
        end = start;
    }
    words.reverse();
    let offends = |word: &Range<usize>| dictionary.is_offensive(&letters[word.clone()]);
    let is_sure = |word: &Range<usize>| word.len() >= SHORTEST_SURE_INSULT;
    let is_common = |word: &Range<usize>| COMMON_WORDS.contains(&&letters[word.clone()]);
    let is_trusted = match &words[..] {
        _ if !all_known => words
            .iter()
            .filter(|word| offends(word))
            .min_by_key(|word| word.len())
            .is_some_and(is_sure),
        // Two short words are more often one name: `Vergara`, `Simpson`.
        [first, rest] if !is_sure(first) && rest.len() < CUT.start => {
            offends(rest) || is_common(first) || (is_common(rest) && rest.len() >= SHORTEST_UNKNOWN)
        }
        _ => true,
    };
    is_trusted.then(|| words[1..].iter().map(|word| places[word.start]).collect())
}

/// The cheapest reading of each number of folded letters.
fn cheapest_readings(letters: &str, dictionary: Dictionary) -> Vec<Option<Reading>> {
    let lengths = dictionary.sieve().word_lengths(letters.as_bytes());
    let mut best = vec![None; letters.len() + 1];
    best[0] = Some(Reading { cost: 0, start: 0, is_known: true });
    for start in 0..letters.len() {
        let Some(Reading { cost: so_far, .. }) = best[start] else { continue };
        for end in start + 1..=letters.len() {
            let word = &letters[start..end];
            // Looking up is the slow step, so it is left out where no word could win.
            let may_be_word = lengths[start].checked_shr(word.len() as u32).unwrap_or(0) & 1 == 1
                && best[end].is_none_or(|known: Reading| so_far + WORD < known.cost);
            let (cost, is_known) = match word.len() {
                ..=SHORTEST_UNKNOWN if COMMON_WORDS.contains(&word) => (COMMON_WORD, true),
                ..SHORTEST_UNKNOWN if SHORT_WORDS.contains(&word) => (SHORT_WORD, true),
                ..SHORTEST_UNKNOWN => continue,
                _ if may_be_word && dictionary.is_offensive(word) => (INSULT, true),
                _ if may_be_word && dictionary.knows(word) => (WORD, true),
                length => (UNKNOWN + UNKNOWN_LETTER * length, false),
            };
            let cost = so_far + cost;
            if best[end].is_none_or(|known| cost < known.cost) {
                best[end] = Some(Reading { cost, start, is_known });
            }
        }
    }
    best
}
