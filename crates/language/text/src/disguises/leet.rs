//! Digits and symbols in place of letters: `p3nd3j0`, `put@`, `m*erda`.

use std::ops::Range;

use super::{Dictionary, LONGEST_WORD};
use crate::characters::fold;

/// Shorter words are codes: `mp3`, `4T`, `80s`.
const SHORTEST: usize = 4;
/// A word that no list holds must be this long: `ah1n1` stays.
const SHORTEST_UNKNOWN: usize = 6;
/// What a star may hide: the vowels, and the consonants that insults are made of.
const STARRED: &str = "ueiaotrndjcg";
/// A word with more readings than two stars give is left alone.
const MOST_READINGS: usize = STARRED.len().pow(2);

/// What follows an ordinary number: `3ras` is not `eras`.
const AFTER_NUMBERS: &str = "er era eras ero eros ra ras ro ros da das do dos ta tas to tos ma mas \
    mo mos va vas vo vos na nas no nos ava avo am pm a s h hr hrs min seg km kg cm mm ml mil mp";

const SYMBOLS: [u8; 5] = *b"@$!|*";

#[inline]
pub(super) fn is_symbol(character: char) -> bool {
    SYMBOLS.map(char::from).contains(&character)
}

#[inline]
pub(super) fn may_stand_in(byte: u8) -> bool {
    SYMBOLS.iter().fold(byte.wrapping_sub(b'0') < 10, |may, &symbol| may | (byte == symbol))
}

/// The letters that a character may stand for, the likeliest first.
fn letters_for(character: char) -> Option<&'static str> {
    Some(match character {
        '0' => "o",
        '1' => "il",
        '3' => "e",
        '4' => "a",
        '5' | '$' => "s",
        '6' | '9' => "g",
        '7' => "t",
        '8' => "b",
        '@' => "ao",
        '!' => "i",
        '|' => "li",
        '*' => STARRED,
        _ => return None,
    })
}

/// A word with symbols in it, and its bytes. Any mark around it stays a mark.
pub(super) fn undo_symbols(typed: &str, dictionary: Dictionary) -> Option<(Range<usize>, String)> {
    let unopened = typed.trim_start_matches(['@', '!', '|', '*']);
    let start = typed.len() - unopened.len();
    let starred = unopened.trim_end_matches(['!', '|']);
    // Stars around a word stress it.
    let word = if start > 0 { starred.trim_end_matches('*') } else { starred };
    if !word.contains(is_symbol) || is_code(word) {
        return None;
    }
    // A star fits too many words, and people only censor the rude ones.
    let plain = match word.contains('*') {
        true => offensive_reading(word, dictionary),
        false => known_reading(word, dictionary),
    };
    Some((start..start + word.len(), plain?))
}

pub(super) fn undo_digits(word: &str, dictionary: Dictionary) -> Option<String> {
    if !word.contains(|character: char| character.is_ascii_digit()) || is_code(word) {
        return None;
    }
    known_reading(word, dictionary)
        .or_else(|| (count_readings(word) > 0 && alternates(word)).then(|| reading(word, 0)))
}

/// The analyser is slow to refuse a word, so the readings that it gets grow with the length.
fn known_reading(word: &str, dictionary: Dictionary) -> Option<String> {
    let tried = count_readings(word).min(word.len() / 2 + 2);
    (0..tried).map(|number| reading(word, number)).find(|reading| dictionary.knows(reading))
}

/// Two stars have more readings than there are insults that could fit, so those are tried instead.
fn offensive_reading(word: &str, dictionary: Dictionary) -> Option<String> {
    let pattern = fold(word);
    let first = *pattern.as_bytes().first().filter(|_| count_readings(word) > 0)?;
    let initials = letters_for(first.into()).map_or(&pattern.as_bytes()[..1], str::as_bytes);
    let insults = initials.iter().flat_map(|&first| dictionary.insults_like(first, pattern.len()));
    let likeliest = insults.filter_map(|insult| number_of_reading(&pattern, insult)).min()?;
    Some(reading(word, likeliest))
}

/// Whether this is surely a number with its unit, a model's name or the like.
fn is_code(word: &str) -> bool {
    let letters = word.chars().filter(|character| character.is_alphabetic()).count();
    let after_digits = word.trim_start_matches(|character: char| character.is_ascii_digit());
    word.len() > LONGEST_WORD
        || word.chars().count() < SHORTEST
        || letters == 0
        || (letters == 1 && !word.contains(char::is_lowercase))
        || word.starts_with("100")
        || (after_digits.len() < word.len() && is_unit(after_digits))
}

fn is_unit(letters: &str) -> bool {
    AFTER_NUMBERS.split_ascii_whitespace().any(|unit| unit.eq_ignore_ascii_case(letters))
}

/// Whether digits break into the letters more than once, as in `j4j4j4` but not in `ps4pro`.
fn alternates(word: &str) -> bool {
    let groups = word.split(char::is_alphabetic).filter(|digits| !digits.is_empty());
    word.len() >= SHORTEST_UNKNOWN
        && word.starts_with(char::is_alphabetic)
        && word.chars().filter(|character| character.is_lowercase()).count() >= 3
        && groups.count() >= 2
}

/// The ways to read the word in letters alone; none if a character has none, or they are too many.
fn count_readings(word: &str) -> usize {
    let stand_ins = word.chars().filter(|character| !character.is_alphabetic());
    let choices = stand_ins.map(|character| letters_for(character).map_or(0, str::len));
    let count = choices.fold(1, usize::saturating_mul);
    if count > MOST_READINGS { 0 } else { count }
}

/// Readings are numbered from the likeliest, with a digit for each stand-in, the first one lowest.
fn reading(word: &str, mut number: usize) -> String {
    let is_shouted = !word.contains(char::is_lowercase);
    let read = |character| {
        let Some(letters) = letters_for(character) else { return character };
        let letter = char::from(letters.as_bytes()[number % letters.len()]);
        number /= letters.len();
        if is_shouted { letter.to_ascii_uppercase() } else { letter }
    };
    word.chars().map(read).collect()
}

/// Which reading of a folded word gives `plain`, if any does.
fn number_of_reading(word: &str, plain: &str) -> Option<usize> {
    word.bytes().zip(plain.bytes()).try_rfold(0, |number, (typed, letter)| {
        let Some(letters) = letters_for(typed.into()) else {
            return (typed == letter).then_some(number);
        };
        Some(number * letters.len() + letters.bytes().position(|choice| choice == letter)?)
    })
}
