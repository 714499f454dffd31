//! What each token does in a post: whether it insults, whom it addresses, what it speaks of.
//!
//! A few thousand labelled posts cannot show every insult beside every way to address someone.
//! Roles let a model learn from `eres un pendejo` about `pareces una zopenca`.

use bronca_analyser::{Analyser, Upos, Word};
use foldhash::HashMap;

use crate::characters::{fold, is_letter};
use crate::inflection::is_infinitive;
use crate::role_list::{INSULT, PROFANITY, THREAT};
use crate::scanner::PLACEHOLDERS;
use crate::{Document, Insults, Role, lists};

#[derive(Default)]
pub(crate) struct Roles {
    /// Each word with its role.
    pub listed: Vec<(String, String)>,
    /// The kinds and details that `by_word` points to.
    distinct: Vec<(String, String)>,
    /// The listed words and the insults, as listed and folded.
    by_word: HashMap<String, usize>,
}

impl Roles {
    pub fn built_in(insults: &Insults, wider: bool) -> Self {
        // The wider lists make insults of some emoji that are otherwise only angry.
        let is_insult =
            |word: &str| !word.starts_with(is_letter) && insults.lemma_of(word).is_some();
        Self::new(lists::ROLES.rows(wider).filter(|(word, _)| !is_insult(word)).collect(), insults)
    }

    pub fn new(listed: Vec<(String, String)>, insults: &Insults) -> Self {
        let mut roles = Self::default();
        for (form, lemma, class) in insults.forms() {
            // Verbs are found by their lemma, since `venga` and `mamá` only look like their forms.
            if !is_infinitive(lemma) {
                roles.add(form, offence(class));
            }
        }
        let lemmas = insults.listed.iter().map(|(lemma, class)| (lemma, offence(class)));
        let others = listed.iter().map(|(word, role)| (word, (role.as_str(), "")));
        for (word, role) in lemmas.chain(others) {
            roles.add(word, role);
            roles.add(&fold(word), role);
        }
        Self { listed, ..roles }
    }

    fn add(&mut self, word: &str, role: (&str, &str)) {
        let known = self.distinct.iter().position(|(kind, detail)| role == (kind, detail));
        let position = known.unwrap_or_else(|| {
            self.distinct.push((role.0.to_owned(), role.1.to_owned()));
            self.distinct.len() - 1
        });
        self.by_word.insert(word.to_owned(), position);
    }

    fn find(&self, word: &str) -> Option<Role<'_>> {
        let (kind, detail) = &self.distinct[*self.by_word.get(word)?];
        Some(Role { kind, detail })
    }

    /// Gives each of the document's tokens its role.
    pub fn tag(&self, analyser: &Analyser, document: &mut Document) {
        let Document { text, tokens, roles, .. } = document;
        let tokens: Vec<&str> = tokens.iter().map(|span| &text[span.clone()]).collect();
        let words = analyser.analyse(&tokens);
        let by_token = words.chunk_by(|a, b| a.token == b.token);
        roles.fill(by_token.map(|words| self.role(tokens[words[0].token], words)));
    }

    /// `words` are those that the token joins, such as a verb and its clitics.
    fn role<'a>(&'a self, token: &'a str, words: &[Word]) -> Role<'a> {
        let Word { lemma, upos, .. } = &words[0];
        if !token.starts_with(is_letter) {
            return self.symbol(token);
        }
        let folded = fold(token);
        let as_typed = self.find(&folded);
        let listed = || as_typed.or_else(|| (*lemma != folded).then(|| self.find(lemma))?);
        match (upos, as_typed) {
            // `eres` and `soy` are listed beside their pronouns.
            (Upos::Aux, Some(role)) => role,
            (Upos::Verb | Upos::Aux, _) => match listed() {
                Some(role) if role.kind == INSULT => role,
                Some(role) if role.is_offensive() => {
                    Role { detail: person(&folded, words), ..role }
                }
                topic => {
                    Role { kind: person(&folded, words), detail: topic.map_or("", |t| t.kind) }
                }
            },
            (Upos::Adp | Upos::Det | Upos::Pron | Upos::Cconj | Upos::Sconj, _) => {
                as_typed.unwrap_or(Role::of(token))
            }
            _ => listed().unwrap_or(Role::of(match upos {
                _ if is_laughter(&folded) => "laugh",
                Upos::Adj => "adjective",
                Upos::Adv => "adverb",
                Upos::Propn => "name",
                _ => "noun",
            })),
        }
    }

    /// The role of anything but a word. An emoji or a run of marks goes by its first character.
    fn symbol<'a>(&'a self, token: &'a str) -> Role<'a> {
        let first = &token[..token.ceil_char_boundary(1)];
        let or_first = |whole: Option<Role<'a>>| {
            whole.or_else(|| self.find(first)).unwrap_or(Role::of("symbol"))
        };
        match token.as_bytes() {
            [b'_', ..] if PLACEHOLDERS.iter().any(|(known, _)| token == *known) => Role::of(token),
            [b'#', _, ..] => Role::of("hashtag"),
            [b'0'..=b'9', ..] => Role::of("number"),
            [0..=127, _, ..] => or_first(self.find(&fold(token))),
            _ => or_first(None),
        }
    }
}

/// The kind and the detail for a class of the insult lexicon.
fn offence(class: &str) -> (&str, &str) {
    if matches!(class, PROFANITY | THREAT) { (class, "") } else { (INSULT, class) }
}

/// Whom a verb speaks of: its first clitic if it has one, or else what its ending shows.
fn person(folded: &str, words: &[Word]) -> &'static str {
    if let Some(clitic) = words.get(1) {
        return match clitic.form.as_ref() {
            "te" | "os" => "verb+you",
            "me" | "nos" => "verb+me",
            "se" => "verb+self",
            _ => "verb+them",
        };
    }
    match folded.as_bytes() {
        [.., b'r'] => "infinitive",
        [.., b'n', b'd', b'o'] => "gerund",
        [.., b'm', b'o', b's'] => "verb-1-plural",
        b"es" | [.., b'i', b'o'] => "verb-3",
        [.., b's'] | [.., b's', b't', b'e'] => "verb-2",
        [.., b'n'] => "verb-3-plural",
        b"he" | [.., b'o' | b'i' | b'y'] => "verb-1",
        _ => "verb-3",
    }
}

/// `jajaja`, `hehe`, `ajjaja`.
fn is_laughter(folded: &str) -> bool {
    let breaths = || folded.bytes().filter(|byte| matches!(byte, b'j' | b'h')).count();
    folded.len() >= 4
        && folded.bytes().all(|byte| matches!(byte, b'j' | b'h' | b'a' | b'e' | b'i'))
        && breaths() >= 2
}
