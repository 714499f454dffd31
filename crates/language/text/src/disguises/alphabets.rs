//! Alphabets that only style a letter: `🅟`, `⒫`, `🇵`, `𝐩`, `ᴘ`, `ᵖ`.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::emoji::is_regional_indicator;

use super::{Dictionary, Edit, stretches};
use crate::characters::{is_letter, may_reach};

/// The `a` of each enclosed alphabet: parenthesised, circled, squared, and the two filled ones.
const ENCLOSED: [char; 7] = ['⒜', '🄐', 'Ⓐ', 'ⓐ', '🄰', '🅐', '🅰'];
/// Each small capital, then its letter. Unicode has no `x`, and `ǫ` often stands in for its `q`.
const SMALL_CAPITALS: &str = "ᴀaʙbᴄcᴅdᴇeꜰfɢgʜhɪiᴊjᴋkʟlᴍmɴnᴏoᴘpꞯqǫqʀrꜱsᴛtᴜuᴠvᴡwʏyᴢz";
/// For each first letter of a flag's code, the second letters.
const FLAGS: &str = "a:cdefgilmoqrstuwxz b:abdefghijlmnoqrstvwyz c:acdfghiklmnopqruvwxyz \
    d:egjkmoz e:aceghrstu f:ijkmor g:abdefghilmnpqrstuwy h:kmnrtu i:cdelmnoqrst j:emop \
    k:eghimnprwyz l:abcikrstuvy m:acdefghklmnopqrstuvwxyz n:acefgilopruz o:m p:aefghklmnrstwy \
    q:a r:eosuw s:abcdeghijklmnorstvxyz t:acdfghjklmnortvwz u:agmnsyz v:aceginu w:fs x:k y:et \
    z:amw";
const EMOJI_STYLE: char = '\u{fe0f}';
/// Only what is drawn with this many letters shows that a post is spelling with flags' halves.
const SHORTEST_SPELLED: usize = 3;

pub(super) fn edits(text: &str, dictionary: Dictionary) -> Vec<Edit> {
    let mut edits = Vec::new();
    if !may_reach(text, 'ǫ') || !text.chars().any(may_be_styled) {
        return edits;
    }
    for (at, character) in text.char_indices() {
        let Some(plain) = letter_of(character) else { continue };
        let end = at + character.len_utf8();
        // `🅿️` alone is a sign, and within a word it is a letter.
        match text[end..].strip_prefix(EMOJI_STYLE) {
            None => edits.push((at..end, plain.into())),
            Some(after) if touches_letter(&text[..at], after) => {
                edits.push((at..text.len() - after.len(), plain.into()));
            }
            Some(_) => {}
        }
    }
    edits.extend(spelled_with_indicators(text, dictionary));
    edits.sort_unstable_by_key(|(bytes, _)| bytes.start);
    edits
}

#[inline]
fn may_be_styled(character: char) -> bool {
    if character < 'ǫ' {
        return false;
    }
    matches!(character, 'ǫ'..='ˣ' | 'ᴀ'..='ᶿ' | 'ⁱ'..='ₜ' | 'ℂ'..='ⅉ' | '⒜'..='ⓩ' | 'ⱼ' | 'ꜰ'..='ꞯ')
        || matches!(character, 'Ａ'..='ｚ' | '𝐀'..='𝚣' | '🄐'..='🇿')
}

fn touches_letter(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches(EMOJI_STYLE).chars().next_back();
    before.into_iter().chain(after.chars().next()).any(is_letter)
}

fn letter_of(character: char) -> Option<char> {
    if !may_be_styled(character) || character == 'ℹ' {
        return None;
    }
    let small_capital = || SMALL_CAPITALS.split_once(character)?.1.chars().next();
    let compatible = || {
        let mut parts = std::iter::once(character).nfkd();
        parts.next().filter(|plain| plain.is_ascii_alphabetic() && parts.next().is_none())
    };
    let enclosed = ENCLOSED.iter().find_map(|&first| letter_from(first, character));
    enclosed.or_else(small_capital).or_else(compatible)
}

/// The letter that `character` is, in an alphabet whose `a` is `first`.
fn letter_from(first: char, character: char) -> Option<char> {
    let place = u32::from(character).checked_sub(first.into())?;
    ('a'..='z').nth(place as usize)
}

/// Two regional indicators draw a flag. Runs of real flags stay, unless they spell an insult, or a
/// word among others that no flags explain.
fn spelled_with_indicators(text: &str, dictionary: Dictionary) -> Vec<Edit> {
    let read = |run: &str| run.chars().filter_map(|sign| letter_from('🇦', sign)).collect();
    let mut runs: Vec<Edit> =
        stretches(text, is_regional_indicator).map(|run| (run.clone(), read(&text[run]))).collect();
    let is_letters = |word: &str| !are_flags(word) || dictionary.is_offensive(word);
    let is_spelling =
        runs.iter().any(|(_, word)| word.len() >= SHORTEST_SPELLED && is_letters(word));
    runs.retain(|(_, word)| {
        is_letters(word)
            || ((is_spelling || word.len() % 2 == 1) && dictionary.analyser.knows(word))
    });
    runs
}

/// The last flag may have lost its second half, in a post that was cut short.
fn are_flags(letters: &str) -> bool {
    let is_flag = |code: &[u8]| {
        let row = FLAGS.split(' ').find(|row| row.as_bytes()[0] == code[0]);
        row.is_some_and(|row| row.as_bytes()[2..].contains(&code[1]))
    };
    letters.len() > 1 && letters.as_bytes().chunks_exact(2).all(is_flag)
}
