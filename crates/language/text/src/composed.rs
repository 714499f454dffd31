//! Brings a post to one Unicode form (NFC) before anything reads it.

use std::borrow::Cow;
use std::iter::once;
use std::ops::Range;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// The first byte of U+0300, where the combining marks start.
const FIRST_DOUBTFUL_BYTE: u8 = 0xcc;

pub(crate) fn compose(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let (mut composed, mut copied) = (String::new(), 0);
    for stretch in doubtful_stretches(text) {
        let typed = &text[stretch.clone()];
        if !typed.chars().all(is_settled) && is_nfc_quick(typed.chars()) != IsNormalized::Yes {
            composed.reserve(text.len() - copied);
            composed.push_str(&text[copied..stretch.start]);
            composed.extend(typed.nfc());
            copied = stretch.end;
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(composed + &text[copied..]) }
}

/// Whether a common character is composed, and joins nothing before it.
fn is_settled(character: char) -> bool {
    matches!(character, '\0'..='ÿ' | '‐'..='…' | '☀'..='➿' | '\u{fe0f}' | '🌀'..='\u{1faff}')
}

/// The only stretches that composing can change, so that the tables are read for no others.
///
/// Each starts one character before one from U+0300 on, and ends at the next ASCII character,
/// which never joins what comes before it.
fn doubtful_stretches(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let first = end + first_doubtful(&bytes[end..])?;
        end = first + bytes[first..].iter().take_while(|byte| !byte.is_ascii()).count();
        Some(text.floor_char_boundary(first.saturating_sub(1))..end)
    })
}

fn first_doubtful(bytes: &[u8]) -> Option<usize> {
    // A block has no early exit, so it is read as one vector.
    let (blocks, _) = bytes.as_chunks::<16>();
    let is_plain = |block: &&[u8; 16]| block.iter().fold(0, |a, &b| b.max(a)) < FIRST_DOUBTFUL_BYTE;
    let plain = 16 * blocks.iter().take_while(is_plain).count();
    Some(plain + bytes[plain..].iter().position(|&byte| byte >= FIRST_DOUBTFUL_BYTE)?)
}

/// For each byte of `compose(text)`, the bytes of `text` that it came from.
pub(crate) fn origins(text: &str) -> Vec<Range<usize>> {
    let starts = text.char_indices().filter(|&(at, next)| at > 0 && joins_nothing_before(next));
    let mut origins = Vec::with_capacity(text.len());
    let mut start = 0;
    for end in starts.map(|(at, _)| at).chain(once(text.len())) {
        let typed = &text[start..end];
        let composed = compose(typed);
        if composed == typed {
            origins.extend((start..end).map(|at| at..at + 1));
        } else {
            origins.resize(origins.len() + composed.len(), start..end);
        }
        start = end;
    }
    origins
}

fn joins_nothing_before(character: char) -> bool {
    canonical_combining_class(character) == 0 && is_nfc_quick(once(character)) == IsNormalized::Yes
}
