//! Tells a disguised word from a number, a code or an abbreviation.

use std::sync::OnceLock;

use bronca_analyser::{Analyser, Sieve};
use foldhash::HashMap;

use super::recent::RecentAnswers;
use crate::characters::fold;
use crate::insults::Insults;
use crate::own_words::Phrases;

/// No list holds a word of more bytes, so a longer one is never looked up.
pub(super) const LONGEST_WORD: usize = 40;

#[derive(Clone, Copy)]
pub(crate) struct Dictionary<'a> {
    pub analyser: &'a Analyser,
    pub insults: &'a Insults,
    pub slang: &'a HashMap<String, String>,
    pub own: &'a Phrases,
    pub indexes: &'a Indexes,
}

/// For disguises with too many readings to look up one by one. Few posts have any, so the large
/// ones are built when first needed.
#[derive(Default)]
pub(crate) struct Indexes {
    /// Passages overlap, so a long post asks for the same words many times.
    known: RecentAnswers,
    /// Whether a run of letters holds several words. Most are names, which come again and again.
    pub(super) has_words: RecentAnswers,
    sieve: OnceLock<Sieve>,
    /// By first byte and length.
    insults: OnceLock<HashMap<(u8, usize), Vec<String>>>,
}

impl<'a> Dictionary<'a> {
    pub(super) fn is_offensive(self, word: &str) -> bool {
        word.len() <= LONGEST_WORD
            && (self.insults.lemma_of(&fold(word)).is_some() || self.own.is_insult(word))
    }

    pub(super) fn knows(self, word: &str) -> bool {
        let look_up = || {
            let folded = fold(word);
            self.insults.lemma_of(&folded).is_some()
                || self.slang.contains_key(folded.as_ref())
                || self.own.holds(&folded)
                || self.analyser.knows(word)
        };
        word.len() <= LONGEST_WORD && self.indexes.known.get_or(word, look_up)
    }

    pub(super) fn sieve(self) -> &'a Sieve {
        self.indexes.sieve.get_or_init(|| {
            let insults = self.insults.forms().map(|(form, ..)| form);
            let slang = self.slang.keys().map(String::as_str);
            Sieve::new(self.analyser, insults.chain(slang).chain(self.own.forms()))
        })
    }

    /// The folded insults of some length that start with a byte.
    pub(super) fn insults_like(self, first: u8, length: usize) -> &'a [String] {
        let index = self.indexes.insults.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::default();
            let own = self.own.forms().filter(|form| self.own.is_insult(form));
            for form in self.insults.forms().map(|(form, ..)| form).chain(own) {
                let first = form.bytes().next().unwrap_or_default();
                index.entry((first, form.len())).or_default().push(form.to_owned());
            }
            index
        });
        index.get(&(first, length)).map_or(&[], Vec::as_slice)
    }
}
