//! A community's own insults, slang and harmless names.
//!
//! Each is rewritten as words that any model already understands. So they count with no training
//! post to teach them, in every kind of classifier, and in one that is already trained.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::characters::fold;
use crate::composed::compose;
use crate::disguises::Edit;
use crate::inflection::inflect;
use crate::scanner::{Kind, scan};
use crate::{SettingsError, tokenize};

/// An insult in every country and of either gender, which neither swears nor names a group.
const INSULT: &str = "idiota";
const INSULTS: &str = "idiotas";
const NAME: &str = "García";

/// Bounds the work at each token of a post.
pub(crate) const LONGEST_PHRASE: usize = 12;
/// Shorter words, such as the `de` of a phrase, are matched only as they are listed.
const SHORTEST_INFLECTED: usize = 3;
/// A shorter word that ends like a verb would take its forms from other words: `polar`, `polo`.
const SHORTEST_VERB: usize = 7;

/// The table `[normalize.words]` of a recipe. Entries may be phrases, in any case and accents.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OwnWords {
    /// They count in all their regular forms.
    pub insults: BTreeSet<String>,
    /// Names and other words that offend nobody, whatever they hold.
    pub harmless: BTreeSet<String>,
    /// Each with the words that it stands for.
    pub slang: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning<'a> {
    Insult,
    Harmless,
    Slang(&'a str),
}

impl OwnWords {
    pub fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    /// Where both list a word, `newer` decides what it is.
    pub fn add(&mut self, newer: &Self) {
        let replaced = BTreeSet::from_iter(newer.entries().map(|(phrase, _)| words_of(phrase)));
        let stays = |phrase: &String| !replaced.contains(&words_of(phrase));
        self.insults.retain(stays);
        self.harmless.retain(stays);
        self.slang.retain(|phrase, _| stays(phrase));
        self.insults.extend(newer.insults.clone());
        self.harmless.extend(newer.harmless.clone());
        self.slang.extend(newer.slang.clone());
    }

    fn entries(&self) -> impl Iterator<Item = (&String, Meaning<'_>)> {
        let insults = self.insults.iter().map(|phrase| (phrase, Meaning::Insult));
        let harmless = self.harmless.iter().map(|phrase| (phrase, Meaning::Harmless));
        let slang = self.slang.iter().map(|(phrase, meaning)| (phrase, Meaning::Slang(meaning)));
        insults.chain(harmless).chain(slang)
    }

    pub(crate) fn check(&self) -> Result<(), SettingsError> {
        let mut seen = HashMap::default();
        for (phrase, meaning) in self.entries() {
            let words = words_of(phrase);
            if !(1..=LONGEST_PHRASE).contains(&words.len()) {
                return Err(SettingsError::PhraseLength(phrase.chars().take(60).collect()));
            }
            if seen.insert(words, meaning).is_some_and(|earlier| earlier != meaning) {
                return Err(SettingsError::ListedTwice(phrase.clone()));
            }
        }
        Ok(())
    }
}

fn words_of(phrase: &str) -> Vec<String> {
    tokenize(&compose(phrase)).into_iter().map(key).collect()
}

/// A token as it is matched: folded, with no `#`, and an emoji with no skin tone.
fn key(token: &str) -> String {
    let is_tone = |character| matches!(character, '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}');
    let tag = token.strip_prefix('#').filter(|tag| !tag.is_empty());
    tag.map_or_else(|| fold(token).replace(is_tone, ""), |tag| fold(tag).replace('_', ""))
}

/// The word itself comes first.
fn forms_of(word: &str) -> Vec<String> {
    let mut forms = vec![word.to_owned()];
    if word.len() < SHORTEST_INFLECTED || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return forms;
    }
    let is_plural =
        word.len() > SHORTEST_INFLECTED + 1 && (word.ends_with("os") || word.ends_with("as"));
    let lemma = if is_plural { &word[..word.len() - 1] } else { word };
    // Borrowed words end like verbs, and take a bare `s`: `haters`, `bots`.
    let only_looks_like_verb = word.ends_with("er")
        || ((word.ends_with("ar") || word.ends_with("ir")) && word.len() < SHORTEST_VERB);
    forms.extend([lemma.to_owned(), format!("{lemma}s")]);
    forms.extend(if only_looks_like_verb { vec![format!("{lemma}es")] } else { inflect(lemma) });
    forms
}

struct Phrase {
    /// The forms that each word may take, the listed one first.
    words: Vec<Vec<String>>,
    /// `None` for an insult, whose stand-in takes its number.
    replacement: Option<String>,
}

/// Own words, ready to be found in posts.
#[derive(Default)]
pub(crate) struct Phrases {
    all: Vec<Phrase>,
    /// For each form of any word, the phrases that start with it.
    by_form: HashMap<String, Vec<usize>>,
}

impl Phrases {
    pub fn new(own: &OwnWords) -> Self {
        let mut phrases = Self::default();
        for (phrase, meaning) in own.entries() {
            let words = words_of(phrase);
            // As a hashtag writes it.
            if words.len() > 1 {
                phrases.add(&[words.concat()], meaning);
            }
            phrases.add(&words, meaning);
        }
        phrases
    }

    fn add(&mut self, words: &[String], meaning: Meaning) {
        let replacement = match meaning {
            Meaning::Insult => None,
            Meaning::Harmless => Some(NAME.to_owned()),
            Meaning::Slang(words) => Some(compose(words).into_owned()),
        };
        let forms =
            |word: &String| if replacement.is_some() { vec![word.clone()] } else { forms_of(word) };
        let words: Vec<_> = words.iter().map(forms).collect();
        for (place, forms) in words.iter().enumerate() {
            for form in forms {
                let starting = self.by_form.entry(form.clone()).or_default();
                starting.extend((place == 0).then_some(self.all.len()));
            }
        }
        self.all.push(Phrase { words, replacement });
    }

    /// Every folded word of any phrase.
    pub fn forms(&self) -> impl Iterator<Item = &str> {
        self.by_form.keys().map(String::as_str)
    }

    pub fn holds(&self, folded: &str) -> bool {
        self.by_form.contains_key(folded)
    }

    /// Whether this token is a whole entry, and so needs no taking apart.
    pub fn lists(&self, token: &str) -> bool {
        !self.all.is_empty() && self.best_at(&[key(token)]).is_some()
    }

    pub fn is_insult(&self, word: &str) -> bool {
        !self.all.is_empty()
            && self.best_at(&[key(word)]).is_some_and(|phrase| phrase.replacement.is_none())
    }

    /// The longest phrase that starts these words; of two, one that is spelled as it was listed.
    fn best_at(&self, typed: &[String]) -> Option<&Phrase> {
        let fits = |phrase: &&Phrase| {
            phrase.words.len() <= typed.len()
                && phrase.words.iter().zip(typed).all(|(forms, word)| forms.contains(word))
        };
        let rank = |phrase: &&Phrase| {
            (
                phrase.words.len(),
                phrase.words.iter().zip(typed).all(|(forms, word)| forms[0] == *word),
            )
        };
        let starting = self.by_form.get(typed.first()?)?;
        starting.iter().map(|&at| &self.all[at]).filter(fits).max_by_key(rank)
    }

    pub fn edits(&self, text: &str) -> Vec<Edit> {
        let mut edits = Vec::new();
        if self.all.is_empty() {
            return edits;
        }
        let tokens = scan(text).filter(|(kind, _)| *kind != Kind::Space);
        let (words, spans): (Vec<String>, Vec<Range<usize>>) =
            tokens.map(|(_, span)| (key(&text[span.clone()]), span)).unzip();
        let mut at = 0;
        while at < words.len() {
            let Some(phrase) = self.best_at(&words[at..]) else {
                at += 1;
                continue;
            };
            let insult = if words[at].ends_with('s') { INSULTS } else { INSULT };
            let bytes = spans[at].start..spans[at + phrase.words.len() - 1].end;
            edits.push(apart(text, bytes, phrase.replacement.as_deref().unwrap_or(insult)));
            at += phrase.words.len();
        }
        edits
    }
}

/// Words in place of an emoji must not run into what touched it.
fn apart(text: &str, bytes: Range<usize>, words: &str) -> Edit {
    let gap = |touches: bool| if touches { " " } else { "" };
    let before = gap(text[..bytes.start].ends_with(|it: char| !it.is_whitespace()));
    let after = gap(text[bytes.end..].starts_with(char::is_alphanumeric));
    (bytes, format!("{before}{words}{after}"))
}
