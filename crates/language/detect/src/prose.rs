//! The part of a post that says something of its language.

use std::sync::LazyLock;

use bronca_analyser::Analyser;
use unicode_normalization::UnicodeNormalization;
use whatlang::{Lang, Script};

/// More would cost time and change no verdict.
const MOST_CHARACTERS: usize = 1000;
/// Fewer words than this are spelled alike in too many languages.
const TELLING_WORDS: usize = 3;
/// Of its words, Portuguese shares about half with Spanish.
const SPANISH_SHARE: f64 = 0.66;
/// The analyser forgives any accent, but nobody types these in Spanish.
const FOREIGN_LETTERS: [char; 6] = ['ã', 'õ', 'â', 'ê', 'ô', 'ç'];

static ANALYSER: LazyLock<Analyser> = LazyLock::new(Analyser::built_in);

/// A post's words in lower case, without mentions, hashtags, links, digits, signs or laughter.
pub struct Prose(String);

impl Prose {
    /// `None` if nothing is left.
    pub fn of(post: &str) -> Option<Self> {
        let pieces = post.split_whitespace().filter(|piece| !is_markup(piece));
        // Compatibility forms turn the letters of decorative fonts into plain ones.
        let characters = pieces.flat_map(|piece| piece.chars().chain([' '])).nfkc();
        let plain: String = characters.take(MOST_CHARACTERS).flat_map(char::to_lowercase).collect();
        let words = plain.split(|character: char| !character.is_alphabetic());
        let words: Vec<&str> = words.filter(|word| !word.is_empty() && !is_noise(word)).collect();
        (!words.is_empty()).then(|| Self(words.join(" ")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_latin(&self) -> bool {
        self.0.is_ascii() || whatlang::detect_script(&self.0) == Some(Script::Latin)
    }

    /// Whether it can show a language. Other scripts say much by themselves, and some use no spaces.
    pub fn is_telling(&self) -> bool {
        self.0.split(' ').count() >= TELLING_WORDS || !self.is_latin()
    }

    pub fn has_spanish_words(&self) -> bool {
        let words = self.0.split(' ');
        let spanish = words.clone().filter(|word| ANALYSER.knows(word));
        !self.0.contains(FOREIGN_LETTERS)
            && spanish.count() as f64 >= SPANISH_SHARE * words.count() as f64
    }

    /// The nearest of whichlang's languages.
    pub fn first_guess(&self) -> Lang {
        let code = whichlang::detect_language(&self.0).three_letter_code();
        Lang::from_code(code).expect("whatlang has each of whichlang's languages")
    }
}

/// Corpora mask mentions and links as `_usr` or `<URL>`.
fn is_markup(piece: &str) -> bool {
    let is_link = piece.contains("://") || piece.starts_with("www.");
    is_link || piece == "RT" || piece.starts_with(['@', '#', '_', '<', '&'])
}

/// One or two letters over and over, such as `jajaja`, `kkkkk` and `xdxdxd`.
fn is_noise(word: &str) -> bool {
    let Some(first) = word.chars().next() else { return false };
    let second = word.chars().find(|&letter| letter != first);
    let repeats = word.chars().all(|letter| letter == first || Some(letter) == second);
    repeats && word.chars().count() > 4
}
