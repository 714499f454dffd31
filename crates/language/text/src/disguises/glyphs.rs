//! Characters that cannot be seen, and characters that only look like Latin letters.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::emoji::{is_tag_character, is_zwj};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::{Edit, stretches};
use crate::characters::{Class, classify, is_accent};

/// Each Latin letter, then its doubles: Cyrillic, Greek, Armenian, phonetic and small capitals.
const DOUBLES: &str = "aаαɑᴀ bьвβʙ cсϲᴄ dԁᴅ eеεєᴇ fꜰ gɡɢց hһнʜհ iіιıɩɪ jјϳᴊ kкκᴋ lӏʟ mмᴍ nпηɴո \
    oоοσօᴏ pрρᴘ qԛ rгʀ sѕꜱ tтτᴛ uυսᴜ vνѵᴠ wԝωᴡ xхχ yуγүʏ zᴢ áάὰ éёέ íїί óό úύ \
    AАΑ BВΒ CСϹ EЕΕ HНΗ IІΙӀ JЈ KКΚ MМΜ NΝ OОΟ PРΡ QԚ SЅ TТΤ WԜ XХΧ YУΥҮ ZΖ";

/// `α` and `5 μm` are notation, not words.
const FEWEST_LETTERS: usize = 3;
const EMOJI_STYLE: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

pub(super) fn edits(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    if text.is_ascii() || !text.chars().any(may_deceive) {
        return edits;
    }
    let mut is_foreign = None;
    for chunk in stretches(text, |character| !character.is_whitespace()) {
        let typed = &text[chunk.clone()];
        if !typed.chars().any(may_deceive) {
            continue;
        }
        let letters = || typed.chars().filter(|character| character.is_alphabetic());
        // A post that is really in Russian or Greek keeps its words.
        let poses_as_latin = letters().count() >= FEWEST_LETTERS
            && (letters().any(is_latin) || !*is_foreign.get_or_insert_with(|| foreign(text)));
        reveal(typed, poses_as_latin, |at, character, plain| {
            let start = chunk.start + at;
            edits.push((start..start + character.len_utf8(), String::from_iter(plain)));
        });
    }
    edits
}

/// False for what nearly all posts are made of: Latin-1, common punctuation and pictures.
#[inline]
fn may_deceive(character: char) -> bool {
    !matches!(character, '\0'..='¬' | '®'..='ÿ' | '‐'..='…' | '☀'..='➿' | '🌀'..='\u{1faff}')
}

/// Reports each character to replace: its place, itself, and what is left of it.
fn reveal(typed: &str, poses_as_latin: bool, mut replace: impl FnMut(usize, char, Option<char>)) {
    let (mut after_emoji, mut after_latin) = (false, false);
    for (at, character) in typed.char_indices() {
        let next = typed[at + character.len_utf8()..].chars().next();
        let draws_emoji = is_emoji_glue(character) && (after_emoji || next == Some(KEYCAP));
        if draws_emoji {
            continue;
        }
        if is_invisible(character) || (after_latin && is_accent(character)) {
            replace(at, character, None);
            continue;
        }
        let plain = unstyled(character).filter(|_| next != Some(EMOJI_STYLE));
        let plain = plain.or_else(|| double_of(character).filter(|_| poses_as_latin));
        if plain.is_some() {
            replace(at, character, plain);
        }
        let shown = plain.unwrap_or(character);
        (after_emoji, after_latin) = (classify(shown) == Class::Emoji, is_latin(shown));
    }
}

fn is_latin(character: char) -> bool {
    character < '\u{250}' && character.is_alphabetic()
}

/// Whether the text has Greek or Cyrillic letters that look like no Latin one.
fn foreign(text: &str) -> bool {
    let in_script = |character: &char| ('\u{370}'..='\u{52f}').contains(character);
    text.chars().filter(in_script).any(|character| double_of(character).is_none())
}

fn double_of(character: char) -> Option<char> {
    if !matches!(character, 'ı'..='\u{1fff}' | 'ꜰ' | 'ꜱ') {
        return None;
    }
    let before = &DOUBLES[..DOUBLES.find(character)?];
    before.rsplit(' ').next()?.chars().next()
}

/// The plain form of a full-width, mathematical or circled character.
fn unstyled(character: char) -> Option<char> {
    let is_styled = matches!(character, 'ℂ'..='ℴ' | 'Ⓐ'..='ⓩ' | '！'..='～' | '𝐀'..='𝟿');
    if !is_styled {
        return None;
    }
    let mut parts = std::iter::once(character).nfkd();
    parts.next().filter(|plain| plain.is_ascii() && parts.next().is_none())
}

fn is_emoji_glue(character: char) -> bool {
    is_zwj(character)
        || is_tag_character(character)
        || matches!(character, '\u{fe0e}' | EMOJI_STYLE)
}

pub(crate) fn is_invisible(character: char) -> bool {
    match character {
        '\0'..='\u{ac}' | '\u{ae}'..='\u{34e}' => false,
        // The grapheme joiner, Hangul's fillers, the blank Braille cell and variation selectors.
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' | '\u{2800}' => true,
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => true,
        _ => character.general_category() == GeneralCategory::Format,
    }
}
