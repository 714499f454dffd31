//! Cuts a post into tokens as typed, in one pass.

use std::ops::Range;

use unicode_properties::emoji::{is_regional_indicator, is_tag_character, is_zwj};

use crate::characters::{Class, classify};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// One white-space character.
    Space,
    /// ASCII letters alone, as most words are.
    PlainWord,
    /// Any letters and digits.
    Word,
    Mention,
    Url,
    Hashtag,
    Emoji,
    Emoticon,
    /// A run of one mark.
    Punctuation,
    /// `_num`, which a corpus wrote for a number.
    MaskedNumber,
    Other,
}

pub(crate) const USER: &str = "_usr";
pub(crate) const URL: &str = "_url";
pub(crate) const NUMBER: &str = "_num";
pub(crate) const EMOJI: &str = "_emo";
pub(crate) const HASHTAG: &str = "_htag";
pub(crate) const MASKED_USER: &str = "@USUARIO";
pub(crate) const MASKED_URL: &str = "<URL>";

pub(crate) const PLACEHOLDERS: [(&str, Kind); 5] = [
    (USER, Kind::Mention),
    (URL, Kind::Url),
    (NUMBER, Kind::MaskedNumber),
    (EMOJI, Kind::Emoji),
    (HASHTAG, Kind::Hashtag),
];

/// Words, punctuation, emoji, mentions and URLs, as typed.
pub fn tokenize(text: &str) -> Vec<&str> {
    let mut tokens = Vec::with_capacity(text.len() / 3);
    tokens.extend(scan(text).filter(|(kind, _)| *kind != Kind::Space).map(|(_, span)| &text[span]));
    tokens
}

/// The pieces that make up `text`, white space among them.
pub(crate) fn scan(text: &str) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let mut start = 0;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let (kind, length) = first_piece(&text[start..])?;
            start += length;
            Some((kind, start - length..start))
        },
    )
}

#[inline(always)]
fn first_piece(text: &str) -> Option<(Kind, usize)> {
    let bytes = text.as_bytes();
    if bytes.first() == Some(&b' ') {
        return Some((Kind::Space, 1));
    }
    let letters = ascii_letters(bytes);
    match (&bytes[..letters], bytes.get(letters)) {
        ([] | [b'x' | b'X', ..], _) => other_piece(text),
        (b"www", _) => other_piece(text),
        (_, Some(b' ' | b',' | b'.' | b'!' | b'?') | None) => Some((Kind::PlainWord, letters)),
        _ => other_piece(text),
    }
}

/// How many ASCII letters start `bytes`. Sixteen are tested at once, since a loop that ends with
/// the word is mispredicted for nearly every word.
#[inline]
fn ascii_letters(bytes: &[u8]) -> usize {
    const EACH: u128 = u128::MAX / 0xff;
    if let Some(&block) = bytes.first_chunk() {
        let block = u128::from_le_bytes(block);
        let lowered = (block | (0x20 * EACH)) & (0x7f * EACH);
        // A byte's top bit is set by the addition if it is `least` or more.
        let from = |least: u8| lowered + u128::from(0x80 - least) * EACH;
        let others = (!from(b'a') | from(b'z' + 1) | block) & (0x80 * EACH);
        if others != 0 {
            return others.trailing_zeros() as usize / 8;
        }
    }
    bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()
}

fn other_piece(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    Some(match classify(first) {
        Class::Space => (Kind::Space, first.len_utf8()),
        Class::Word => alphanumeric(text),
        Class::Emoji => (Kind::Emoji, emoji(text, first)),
        Class::Punctuation => marked(text).unwrap_or_else(|| punctuation(text, first)),
        Class::Other => (Kind::Other, first.len_utf8()),
    })
}

/// The length of the prefix whose characters all pass.
#[inline]
fn run(text: &str, passes: impl Fn(char) -> bool) -> usize {
    text.find(|character| !passes(character)).unwrap_or(text.len())
}

#[inline]
fn word_run(text: &str) -> usize {
    let letters = ascii_letters(text.as_bytes());
    let ascii = letters + text[letters..].bytes().take_while(u8::is_ascii_alphanumeric).count();
    match text.as_bytes().get(ascii) {
        Some(byte) if !byte.is_ascii() => ascii + run(&text[ascii..], is_word),
        _ => ascii,
    }
}

#[inline]
fn is_word(character: char) -> bool {
    classify(character) == Class::Word
}

fn ends_word(rest: &str) -> bool {
    !rest.starts_with(is_word)
}

#[inline]
fn alphanumeric(text: &str) -> (Kind, usize) {
    let length = word_run(text);
    let (word, rest) = text.split_at(length);
    match (word.as_bytes(), rest.as_bytes()) {
        ([b'x' | b'X', b'd' | b'D'], _) => (Kind::Emoticon, length),
        ([b'0'..=b'9', 0xef, 0xb8, 0x8f, ..], _) => (Kind::Emoji, keycap(text)),
        (_, [b':', b'/', b'/', ..]) => match scheme_start(word) {
            Some(0) => (Kind::Url, url(text, length + "://".len())),
            Some(glued) => (Kind::Word, glued),
            None => (Kind::Word, length),
        },
        (b"www", [b'.', next, ..]) if next.is_ascii_alphanumeric() => (Kind::Url, url(text, 4)),
        ([b'0'..=b'9', ..], _) => (Kind::Word, number(text, length)),
        // The inclusive spelling of `amig@` and `amig@s`.
        (_, [b'@', b's' | b'S', ..]) if ends_word(&rest[2..]) => (Kind::Word, length + 2),
        (_, [b'@', ..]) if ends_word(&rest[1..]) => (Kind::Word, length + 1),
        _ => (Kind::Word, length),
    }
}

/// Carries a number over the separators of `3.5`, `1,000` and `10:30`.
fn number(text: &str, mut length: usize) -> usize {
    while let [b'0'..=b'9', b'.' | b',' | b':', b'0'..=b'9', ..] = text.as_bytes()[length - 1..] {
        length += 1 + word_run(&text[length + 1..]);
    }
    length
}

/// Where `http` or `https` starts, if the word ends in it.
fn scheme_start(word: &str) -> Option<usize> {
    ["https", "http"].iter().find_map(|scheme| {
        let start = word.len().checked_sub(scheme.len())?;
        word.as_bytes()[start..].eq_ignore_ascii_case(scheme.as_bytes()).then_some(start)
    })
}

/// A URL runs to the next space or emoji, less the punctuation of the sentence around it.
fn url(text: &str, prefix: usize) -> usize {
    let inside = |c: char| (c.is_ascii_graphic() && !matches!(c, '<' | '>' | '"')) || is_word(c);
    let address = &text[prefix..prefix + run(&text[prefix..], inside)];
    prefix + address.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\'']).len()
}

/// A token that starts with a punctuation mark and is more than that.
fn marked(text: &str) -> Option<(Kind, usize)> {
    let named = |kind| {
        let name = run(&text[1..], |character| character == '_' || is_word(character));
        (name > 0).then_some((kind, 1 + name))
    };
    let whole = |&(spelling, kind): &(&str, Kind)| {
        text.strip_prefix(spelling).is_some_and(ends_word).then_some((kind, spelling.len()))
    };
    match text.as_bytes() {
        [b'#' | b'*', 0xef, 0xb8, 0x8f, ..] => Some((Kind::Emoji, keycap(text))),
        [b'@', ..] => named(Kind::Mention),
        [b'#', b'_', ..] if whole_number_follows(text) => None,
        [b'#', ..] => named(Kind::Hashtag),
        [b'_', ..] => PLACEHOLDERS.iter().find_map(whole),
        [b'<', ..] if starts_with_masked_url(text) => Some((Kind::Url, MASKED_URL.len())),
        _ => emoticon(text).map(|length| (Kind::Emoticon, length)),
    }
}

fn whole_number_follows(text: &str) -> bool {
    text[1..].strip_prefix(NUMBER).is_some_and(ends_word)
}

fn starts_with_masked_url(text: &str) -> bool {
    text.get(..MASKED_URL.len()).is_some_and(|start| start.eq_ignore_ascii_case(MASKED_URL))
}

fn punctuation(text: &str, mark: char) -> (Kind, usize) {
    // These can open a mention, a placeholder or an emoticon, which a run must not swallow.
    let opens_token = matches!(mark, '@' | '#' | '_' | '<' | ':' | ';');
    let length = if opens_token { 1 } else { run(text, |character| character == mark) };
    (Kind::Punctuation, length)
}

fn emoticon(text: &str) -> Option<usize> {
    let is_mouth = |mouth: &u8| b")(][/\\|*$3DPpOoSsvVCc".contains(mouth);
    let through = |mouth: usize| {
        let shape = char::from(text.as_bytes()[mouth]);
        mouth + run(&text[mouth..], |character| character == shape)
    };
    let length = match text.as_bytes() {
        [b':' | b';' | b'=', b'-' | b'\'', mouth, ..] if is_mouth(mouth) => through(2),
        [b':' | b';' | b'=', mouth, ..] if is_mouth(mouth) => through(1),
        [b'<', b'3', ..] => through(1),
        [b'<', b'/', b'3', ..] | [b'>', b'_' | b'.', b'<', ..] | [b'.', b'_', b'.', ..] => 3,
        [left @ (b'-' | b'^' | b'*'), b'_' | b'.', right, ..] if left == right => 3,
        [b'^', b'^', ..] => 2,
        _ => return None,
    };
    ends_word(&text[length..]).then_some(length)
}

fn keycap(text: &str) -> usize {
    1 + run(&text[1..], is_emoji_modifier)
}

/// One emoji as drawn: a flag, or pictures joined by U+200D, each with its modifiers.
fn emoji(text: &str, first: char) -> usize {
    let mut length = first.len_utf8();
    if is_regional_indicator(first) {
        return if text[length..].starts_with(is_regional_indicator) { 2 * length } else { length };
    }
    loop {
        length += run(&text[length..], is_emoji_modifier);
        let mut rest = text[length..].chars();
        match (rest.next(), rest.next()) {
            (Some(joiner), Some(next)) if is_zwj(joiner) && classify(next) == Class::Emoji => {
                length += joiner.len_utf8() + next.len_utf8();
            }
            _ => return length,
        }
    }
}

/// Presentation selectors, the keycap, skin tones and the tags of regional flags.
fn is_emoji_modifier(character: char) -> bool {
    matches!(character, '\u{fe0e}' | '\u{fe0f}' | '\u{20e3}' | '\u{1f3fb}'..='\u{1f3ff}')
        || is_tag_character(character)
}
