//! Letters held down: `idiotaaaaa`, `perrrro`, `putoo`.

use super::{Dictionary, LONGEST_WORD};

/// Shorter words with a doubled letter are mostly meant so: `EEUU`, `cool`.
const SHORTEST_UNDOUBLED: usize = 4;

/// A letter, and how many times in a row it was typed.
type Run = (char, usize);

/// Whether the last byte may end a letter's repeat: an ASCII one, or one of two bytes such as `á`.
#[inline]
pub(super) fn may_repeat([before_last, last, byte]: [u8; 3]) -> bool {
    let earlier = if byte.is_ascii() { last } else { before_last };
    // The case bit aside; and of ASCII, only what may be a letter.
    (byte | 0x20 == earlier | 0x20) & (byte >= b'A')
}

/// Whether some letter repeats where Spanish seldom repeats it.
fn is_stretched(typed: &str) -> bool {
    let (mut last, mut count) = (' ', 0);
    typed.chars().any(|character| {
        let letter = character.to_ascii_lowercase();
        (last, count) = (letter, if letter == last { count + 1 } else { 1 });
        count > 1 && (count > 2 || !matches!(letter, 'r' | 'l' | 'c'))
    })
}

pub(super) fn undo(word: &str, dictionary: Dictionary) -> Option<String> {
    let is_roman = word.chars().all(|letter| "IVXLCM".contains(letter));
    if is_roman || !is_stretched(word) || !word.chars().all(char::is_alphabetic) {
        return None;
    }
    let runs = runs(word);
    // `www`, `AAA`, `zzz`.
    if runs.len() == 1 {
        return None;
    }
    // How long the run at a place is likeliest to be, if it was stretched.
    let usual = |place: usize| match (runs[place].0.to_ascii_lowercase(), runs[place].1) {
        ('r' | 'l', 2..) if place + 1 < runs.len() => 2,
        ('c', 2) => 2,
        _ => 1,
    };
    let cut = |place: usize| if runs[place].1 > 2 { usual(place) } else { runs[place].1 };
    let spelled = |length: &dyn Fn(usize) -> usize| -> String {
        let letters = |place: usize| std::iter::repeat_n(runs[place].0, length(place));
        (0..runs.len()).flat_map(letters).collect()
    };

    let likeliest = spelled(&cut);
    if runs.len() > LONGEST_WORD || dictionary.knows(&likeliest) {
        return Some(likeliest).filter(|plain| plain != word);
    }
    let with_other_length =
        |odd: usize| spelled(&|place| if place == odd { 3 - usual(place) } else { cut(place) });
    let is_name = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let undoubled = Some(spelled(&usual)).filter(|plain| {
        plain.chars().count() >= SHORTEST_UNDOUBLED && (!is_name || dictionary.is_offensive(plain))
    });
    let stretched = (0..runs.len()).filter(|&place| runs[place].1 > 2);
    let mut others = stretched.map(with_other_length).chain(undoubled);
    let plain = others.find(|plain| dictionary.knows(plain)).unwrap_or(likeliest);
    Some(plain).filter(|plain| plain != word)
}

fn runs(word: &str) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for character in word.chars() {
        match runs.last_mut() {
            Some((letter, count)) if letter.eq_ignore_ascii_case(&character) => *count += 1,
            _ => runs.push((character, 1)),
        }
    }
    runs
}
