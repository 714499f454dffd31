//! The language of one post.

use whatlang::{Detector, Lang};

use crate::Language;
use crate::prose::Prose;

/// What most posts are in, and so what a doubt falls back on.
const EXPECTED: [Lang; 2] = [Lang::Spa, Lang::Eng];
/// From this length on, the two libraries seldom make the same mistake.
const CONVINCING_CHARACTERS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection {
    pub language: Language,
    /// Whether it is surely neither Spanish nor English. A few words are never enough for that.
    pub is_surely_foreign: bool,
}

/// `None` if the post has no words. Where the evidence is thin, this leans to Spanish or English.
pub fn detect(post: &str) -> Option<Detection> {
    let prose = Prose::of(post)?;
    let guess = |language| Detection { language: Language(language), is_surely_foreign: false };

    let first = prose.first_guess();
    if EXPECTED.contains(&first) && prose.is_latin() {
        return Some(guess(first));
    }
    if prose.has_spanish_words() {
        return Some(guess(Lang::Spa));
    }
    let second = whatlang::detect(prose.as_str())?;
    let agree = second.lang() == first;
    let is_shown = prose.is_telling() && (agree || second.is_reliable() || !prose.is_latin());
    if !is_shown || EXPECTED.contains(&second.lang()) {
        return Detector::with_allowlist(EXPECTED.into()).detect_lang(prose.as_str()).map(guess);
    }
    let is_long = prose.as_str().chars().count() >= CONVINCING_CHARACTERS;
    let is_surely_foreign = second.is_reliable() || agree && is_long;
    Some(Detection { language: Language(second.lang()), is_surely_foreign })
}
