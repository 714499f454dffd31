//! Undoes the spellings that hide a word from a filter, and leaves all else as it was typed.
//!
//! Each pass lists its edits, from which follow both the next text and the way back from it.

mod alphabets;
mod dictionary;
mod glyphs;
mod hashtags;
mod leet;
mod recent;
mod separators;
mod spaced;
mod stretching;

use std::borrow::Cow;
use std::ops::Range;

use crate::Settings;
use crate::characters::is_letter_or_digit;
use crate::scanner::{Kind, scan};
use dictionary::LONGEST_WORD;
pub(crate) use dictionary::{Dictionary, Indexes};
pub(crate) use glyphs::is_invisible;

/// Some bytes of a text, and what takes their place.
pub(crate) type Edit = (Range<usize>, String);
type Pass = fn(&str, Dictionary) -> Vec<Edit>;

/// `trail` gets, for each pass that changes the text, the origin of each byte that the pass gives.
pub(crate) fn undo<'t>(
    mut text: Cow<'t, str>,
    settings: &Settings,
    dictionary: Dictionary,
    mut trail: Option<&mut Vec<Vec<Range<usize>>>>,
) -> Cow<'t, str> {
    let passes: [(bool, Pass); 5] = [
        (settings.plain_letters, alphabets::edits),
        (settings.undo_disguises, |text, _| glyphs::edits(text)),
        (settings.split_hashtags, hashtags::edits),
        (settings.undo_disguises, |text, known| {
            outside_addresses(text, separators::edits(text, known))
        }),
        (settings.undo_disguises, |text, known| outside_addresses(text, respellings(text, known))),
    ];
    for (_, pass) in passes.into_iter().filter(|&(is_on, _)| is_on) {
        let edits = pass(&text, dictionary);
        text = edited(text, &edits, trail.as_deref_mut());
    }
    text
}

pub(crate) fn edited<'t>(
    text: Cow<'t, str>,
    edits: &[Edit],
    trail: Option<&mut Vec<Vec<Range<usize>>>>,
) -> Cow<'t, str> {
    if edits.is_empty() {
        return text;
    }
    if let Some(trail) = trail {
        trail.push(origins(&text, edits));
    }
    apply(&text, edits).into()
}

fn apply(text: &str, edits: &[Edit]) -> String {
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for (bytes, replacement) in edits {
        edited.extend([&text[copied..bytes.start], replacement]);
        copied = bytes.end;
    }
    edited + &text[copied..]
}

fn origins(text: &str, edits: &[Edit]) -> Vec<Range<usize>> {
    let (mut origins, mut copied) = (Vec::with_capacity(text.len()), 0);
    for (bytes, replacement) in edits {
        origins.extend((copied..bytes.start).map(|at| at..at + 1));
        origins.resize(origins.len() + replacement.len(), bytes.clone());
        copied = bytes.end;
    }
    origins.extend((copied..text.len()).map(|at| at..at + 1));
    origins
}

/// Mentions and URLs are full of digits and dots that disguise nothing.
fn outside_addresses(text: &str, mut edits: Vec<Edit>) -> Vec<Edit> {
    let mut pieces = scan(text).peekable();
    edits.retain(|(bytes, _)| {
        while pieces.next_if(|(_, piece)| piece.end <= bytes.start).is_some() {}
        match pieces.peek() {
            Some((Kind::Url, _)) => false,
            Some((Kind::Mention, mention)) => bytes.end > mention.end,
            _ => true,
        }
    });
    edits
}

/// The longest stretches of `text` whose characters all belong.
#[inline]
fn stretches(text: &str, belongs: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut characters = text.char_indices();
    std::iter::from_fn(move || {
        let (start, _) = characters.find(|&(_, character)| belongs(character))?;
        let after = characters.find(|&(_, character)| !belongs(character));
        Some(start..after.map_or(text.len(), |(end, _)| end))
    })
}

/// The stretches between spaces that hold a stand-in for a letter, or a repeat. Most hold neither.
fn suspect_chunks(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    // Tested apart from the search, and with no branch, the bytes go many at a time.
    let padded = [&[0; 2], bytes].concat();
    let is_suspect = |((&before_last, &last), &byte)| {
        leet::may_stand_in(byte) | stretching::may_repeat([before_last, last, byte])
    };
    let suspects = Vec::from_iter(padded.iter().zip(&padded[1..]).zip(bytes).map(is_suspect));
    let chunks = std::iter::from_fn(move || {
        let at = end + suspects[end..].iter().position(|&is_suspect| is_suspect)?;
        let start =
            bytes[..at].iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
        end =
            at + 1 + bytes[at + 1..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        Some(start..end)
    });
    // The rest of the addresses are left out later, once their words have been looked up in vain.
    let is_plain_mention = |chunk: &str| {
        chunk.strip_prefix('@').is_some_and(|name| name.bytes().all(|b| b.is_ascii_alphanumeric()))
    };
    let is_address = move |chunk: &str| chunk.starts_with("https://") || is_plain_mention(chunk);
    chunks.filter(move |chunk| !is_address(&text[chunk.clone()]))
}

/// Leet and stretched letters, word by word.
fn respellings(text: &str, dictionary: Dictionary) -> Vec<Edit> {
    let mut edits = Vec::new();
    let in_word = |character: char| is_letter_or_digit(character) || leet::is_symbol(character);
    let words_of = |chunk: Range<usize>| {
        let within = stretches(&text[chunk.clone()], in_word);
        within.map(move |bytes| chunk.start + bytes.start..chunk.start + bytes.end)
    };
    for stretch in suspect_chunks(text).flat_map(words_of) {
        let typed = &text[stretch.clone()];
        let located = |bytes: Range<usize>| stretch.start + bytes.start..stretch.start + bytes.end;
        let shortened = |word: String| stretching::undo(&word, dictionary).unwrap_or(word);
        if let Some((bytes, word)) = leet::undo_symbols(typed, dictionary) {
            edits.push((located(bytes), shortened(word)));
            continue;
        }
        for bytes in stretches(typed, is_letter_or_digit) {
            let word = &typed[bytes.clone()];
            let plain = leet::undo_digits(word, dictionary).map(shortened);
            let plain = plain.or_else(|| stretching::undo(word, dictionary));
            edits.extend(plain.map(|plain| (located(bytes), plain)));
        }
    }
    edits
}
