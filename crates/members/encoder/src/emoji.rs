//! Emoji, made readable for a tokenizer that was built without them.
//!
//! WordPiece turns a whole word into one unknown token for a single character that it lacks, and
//! some other tokenizers drop such a character without a trace.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bronca_text::{lists, tokenize};
use serde::{Deserialize, Serialize};

const SPANISH_NAMES: &str = include_str!("../data/emoji.tsv");
/// Makes one picture of several.
const JOINER: char = '\u{200d}';

/// A model keeps these, so that it goes on reading an emoji as it learned to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EmojiNames {
    emoji_names: BTreeMap<String, String>,
}

impl EmojiNames {
    /// Spanish names for the commonest emoji, and Unicode's English ones for the rest. The `emoji`
    /// crate has Spanish names for all, but in 47 MB of source.
    pub fn of_those(is_lacking: impl Fn(&str) -> bool) -> Self {
        let english = emojis::iter().map(|emoji| (emoji.as_str(), emoji.name()));
        let all = english.chain(lists::pairs(SPANISH_NAMES));
        let named = all.map(|(emoji, name)| (bare(emoji), name.to_lowercase()));
        let lacks_any = |emoji: &str| {
            let mut parts = emoji.matches(|part| part != JOINER);
            is_lacking(emoji) || parts.any(&is_lacking)
        };
        Self { emoji_names: named.filter(|(emoji, _)| lacks_any(emoji)).collect() }
    }

    /// Spells out the named emoji. With `apart`, every other symbol becomes a word of its own.
    pub fn rewrite<'a>(&self, text: &'a str, apart: bool) -> Cow<'a, str> {
        if !text.contains(is_symbol) {
            return text.into();
        }
        let (mut rewritten, mut copied) = (String::new(), 0);
        for piece in tokenize(text).into_iter().filter(|piece| piece.contains(is_symbol)) {
            let symbol = bare(piece);
            let Some(word) = self.emoji_names.get(&symbol).or(apart.then_some(&symbol)) else {
                continue;
            };
            let start = piece.as_ptr().addr() - text.as_ptr().addr();
            rewritten += &text[copied..start];
            copied = start + piece.len();
            // To some tokenizers a second space is a token.
            if rewritten.ends_with(|last| last != ' ') {
                rewritten.push(' ');
            }
            rewritten += word;
            if text[copied..].starts_with(|next| next != ' ') {
                rewritten.push(' ');
            }
        }
        (rewritten + &text[copied..]).into()
    }
}

/// Past the alphabets, and not a letter of an Asian script.
fn is_symbol(character: char) -> bool {
    character >= '\u{1f000}' || (character >= '\u{2000}' && !character.is_alphanumeric())
}

/// Without skin tones and presentation selectors.
fn bare(emoji: &str) -> String {
    emoji.replace(|part| matches!(part, '\u{fe0e}' | '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}'), "")
}
