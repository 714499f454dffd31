//! What each token does in a post: whether it insults, whom it addresses, what it speaks of.
//!
//! A few thousand labelled posts cannot show every insult beside every way to address someone.
//! Roles let a model learn from `eres un pendejo` about `pareces una zopenca`.

use bronca_analyser::{Analyser, Summaries, Upos, Word};
use foldhash::HashMap;

use crate::characters::{fold, is_letter};
use crate::inflection::is_infinitive;
use crate::role_list::{INSULT, PROFANITY, THREAT};
use crate::scanner::PLACEHOLDERS;
use crate::{Document, Insults, Role, lists};

/// The kinds and details that come from this file, and from no list.
const UNLISTED: &str = "laugh adjective adverb name noun symbol hashtag number infinitive gerund \
    verb+you verb+me verb+self verb+them verb-1 verb-2 verb-3 verb-1-plural verb-3-plural";

/// A role's kind and detail, as their places among the names.
type Numbered = [u16; 2];
/// Stands for a name that is the token itself.
const ITSELF: u16 = u16::MAX;

#[derive(Default)]
pub(crate) struct Roles {
    /// Each word with its role.
    pub listed: Vec<(String, String)>,
    /// Every kind and detail.
    names: Vec<String>,
    numbers: HashMap<String, u16>,
    /// The listed words and the insults, as listed and folded.
    by_word: HashMap<String, Numbered>,
    by_reading: Summaries<Numbered>,
}

impl Roles {
    pub fn built_in(insults: &Insults, wider: bool) -> Self {
        // The wider lists make insults of some emoji that are otherwise only angry.
        let is_insult =
            |word: &str| !word.starts_with(is_letter) && insults.lemma_of(word).is_some();
        let listed = lists::ROLES.rows(wider).filter(|(word, _)| !is_insult(word));
        Self::new(listed.collect(), insults).expect("the built-in roles are few")
    }

    /// None if there are too many names to number.
    pub fn new(listed: Vec<(String, String)>, insults: &Insults) -> Option<Self> {
        let mut roles = Self::default();
        for name in UNLISTED.split(' ').chain([""]) {
            roles.number(name)?;
        }
        for (form, lemma, class) in insults.forms() {
            // Verbs are found by their lemma, since `venga` and `mamá` only look like their forms.
            if !is_infinitive(lemma) {
                roles.add(form, offence(class))?;
            }
        }
        let lemmas = insults.listed.iter().map(|(lemma, class)| (lemma, offence(class)));
        let others = listed.iter().map(|(word, role)| (word, (role.as_str(), "")));
        for (word, role) in lemmas.chain(others) {
            roles.add(word, role)?;
            roles.add(&fold(word), role)?;
        }
        Some(Self { listed, ..roles })
    }

    fn add(&mut self, word: &str, (kind, detail): (&str, &str)) -> Option<()> {
        let role = [self.number(kind)?, self.number(detail)?];
        self.by_word.insert(word.to_owned(), role);
        Some(())
    }

    fn number(&mut self, name: &str) -> Option<u16> {
        if !self.numbers.contains_key(name) {
            let number = u16::try_from(self.names.len()).ok().filter(|&next| next != ITSELF)?;
            self.numbers.insert(name.to_owned(), number);
            self.names.push(name.to_owned());
        }
        Some(self.numbers[name])
    }

    #[inline]
    fn named<'a>(&'a self, role: Numbered, token: &'a str) -> Role<'a> {
        let name = |number: u16| self.names.get(usize::from(number)).map_or(token, String::as_str);
        Role { kind: name(role[0]), detail: name(role[1]) }
    }

    fn numbered(&self, Role { kind, detail }: Role, token: &str) -> Numbered {
        [kind, detail].map(|name| {
            let number = self.numbers.get(name).copied();
            number.or((name == token).then_some(ITSELF)).expect("UNLISTED holds all other names")
        })
    }

    fn find(&self, word: &str) -> Option<Role<'_>> {
        Some(self.named(*self.by_word.get(word)?, ""))
    }

    /// Gives each of the document's tokens its role.
    pub fn tag(&self, analyser: &Analyser, document: &mut Document) {
        let Document { text, tokens, roles, .. } = document;
        let tokens: Vec<&str> = tokens.iter().map(|span| &text[span.clone()]).collect();
        let numbered = analyser.summarise(&tokens, &self.by_reading, |token, words| {
            self.numbered(self.role(token, words), token)
        });
        roles.fill(numbered.zip(&tokens).map(|(role, token)| self.named(role, token)));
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
