//! Classes of characters.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeEmoji, UnicodeGeneralCategory};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Space,
    /// A letter, a digit or a combining mark.
    Word,
    Emoji,
    Punctuation,
    Other,
}

/// The block of faces, which holds most of the emoji that are typed.
const FACES_START: char = '\u{1f600}';
const FACES_END: char = '\u{1f64f}';

#[inline]
pub(crate) fn classify(character: char) -> Class {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ÿ' => Class::Word,
        '!'..='~' | '¡' | '¿' => Class::Punctuation,
        FACES_START..=FACES_END => Class::Emoji,
        _ if character.is_whitespace() => Class::Space,
        _ => look_up(character),
    }
}

fn look_up(character: char) -> Class {
    use GeneralCategoryGroup::{Letter, Mark, Number, Punctuation};
    if character.is_emoji_char() {
        return Class::Emoji;
    }
    match character.general_category_group() {
        Letter | Mark | Number => Class::Word,
        Punctuation => Class::Punctuation,
        _ => Class::Other,
    }
}

/// As `char::is_alphabetic`, which is slow on the accents and emoji that posts are full of.
#[inline]
pub(crate) fn is_letter(character: char) -> bool {
    match character {
        'a'..='z' | 'A'..='Z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ÿ' => true,
        '\0'..='©' | '¿' | '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}' => false,
        _ => character.is_alphabetic(),
    }
}

#[inline]
pub(crate) fn is_letter_or_digit(character: char) -> bool {
    // Letters and spaces alternate too irregularly for a branch between them.
    let code = u32::from(character);
    let is_ascii_one = ((code | 0x20).wrapping_sub(0x61) < 26) | (code.wrapping_sub(0x30) < 10);
    if character.is_ascii() { is_ascii_one } else { is_letter(character) }
}

/// Whether a character is surely its own lower case, told without the tables.
#[inline]
pub(crate) fn is_plainly_lower(character: char) -> bool {
    matches!(character, '¡' | '¿' | 'ß'..='ÿ' | '…' | '\u{2600}'..='\u{27bf}' | '\u{fe0f}')
        || is_accent(character)
        || character >= '\u{1f000}'
}

/// False if every character is below `least`. It reads first bytes, many at a time.
#[inline]
pub(crate) fn may_reach(text: &str, least: char) -> bool {
    text.bytes().fold(0, u8::max) >= least.encode_utf8(&mut [0; 4]).as_bytes()[0]
}

/// The marks at which microTC ends a word, which are also the only ones that it drops.
pub(crate) fn is_microtc_punctuation(character: char) -> bool {
    matches!(character, '.' | ',' | ':' | ';' | '…' | '・' | '¡' | '!' | '¿' | '?')
        || matches!(character, '"' | '\'' | '“' | '”' | '’' | '-' | '/' | '\\' | '|' | '@' | '~')
        || matches!(character, '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>')
}

pub(crate) fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

/// What the setting `strip_accents` does to one word.
pub fn strip_accents(word: &str) -> String {
    if word.is_ascii() {
        return word.to_owned();
    }
    word.nfd().filter(|&character| !is_accent(character)).collect()
}

/// A word as the lists match it: in lower case, without accents.
#[inline]
pub fn fold(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        Cow::Borrowed(word)
    } else if word.is_ascii() {
        Cow::Owned(word.to_ascii_lowercase())
    } else {
        Cow::Owned(fold_spanish(word).unwrap_or_else(|| strip_accents(word).to_lowercase()))
    }
}

/// Spares the words that need folding, nearly all of which are Spanish, the Unicode tables.
fn fold_spanish(word: &str) -> Option<String> {
    let mut folded = String::with_capacity(word.len());
    for character in word.chars() {
        folded.push(match character {
            '\0'..='\x7f' => character.to_ascii_lowercase(),
            'á' | 'Á' => 'a',
            'é' | 'É' => 'e',
            'í' | 'Í' => 'i',
            'ó' | 'Ó' => 'o',
            'ú' | 'Ú' => 'u',
            'ñ' | 'Ñ' => 'n',
            _ => return None,
        });
    }
    Some(folded)
}
