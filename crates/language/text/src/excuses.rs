//! Offensive words that offend nobody where they stand: denied, in a name, or meant literally.
//!
//! A linear model would still count such a word by its letters. So where the excuse is sure, a
//! placeholder takes the word's place; where it is only likely, the word just loses its role.

use foldhash::HashMap;

use crate::alignment::{Alignment, cover};
use crate::characters::{fold, is_letter};
use crate::role_list::{INSULT, PROFANITY};
use crate::scanner::{Kind, USER, scan};
use crate::{Document, Insults, Role, RoleList};

/// The class of the words that insult only when aimed, and their role when they are not.
const EVERYDAY: &str = "everyday";

const NEGATIONS: &str = "no nunca jamas tampoco ni";
/// What a negation denies an insult through. `no seas` and `no te hagas` only urge.
const DENIABLE: &str = "eres es son soy somos sos sois eras era fuiste fue seras estas esta estan \
    estoy pareces parece sido considero";
const OPINIONS: &str = "creo pienso digo dije";
const SUBJUNCTIVES: &str = "seas sea sean estes";
/// What may stand between the verb and the insult. `mas que` and `solo` are not among them.
const DETERMINERS: &str = "un una unos unas ningun ninguna nada para tan a an";
/// After these, a denial was only the run-up to something worse.
const TURNS: &str = "sino pero siguiente sigue peor pareces parece haces hace aunque but worse";
/// What may stand between an insult and the word that aims it.
const LINKS: &str = "un una unos unas el la los las lo de mas muy tan bien gran puro pura puros \
    puras como que todo toda todos todas solo vil maldito a an such re ' little";
const AIMING: &str = "eres sos sois son es seas sean ser eras pareces parece parecen estas tu \
    usted ustedes vos you ese esa esos esas pedazo bola manada nido cara hijo hija hijos fuera \
    callate largate muerete";
/// How far from a word its aim is looked for.
const REACH: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Excuse {
    Denied,
    Name,
    Literal,
}

impl Excuse {
    fn role<'a>(self) -> Role<'a> {
        Role::of(match self {
            Excuse::Denied => "denied",
            Excuse::Name => "name",
            Excuse::Literal => EVERYDAY,
        })
    }

    fn placeholder(self) -> Option<&'static str> {
        match self {
            Excuse::Denied => Some("_denied"),
            Excuse::Name => Some("_name"),
            Excuse::Literal => None,
        }
    }
}

/// The insults that have a harmless sense, by lemma: `everyday` words, and those that are a `name`.
#[derive(Default)]
pub(crate) struct Senses(pub HashMap<String, String>);

impl Senses {
    /// `typed` is the text that the document was written from, with its capitals.
    pub fn excuse(
        &self,
        insults: &Insults,
        typed: &str,
        document: &mut Document,
        alignment: Option<&mut Alignment>,
    ) {
        let (post, mut names) = (Post(document), Names { typed, read: 0 });
        let (mut excuses, mut still_insults) = (Vec::new(), false);
        for &at in document.roles.offensive() {
            let is_insult = post.kind(at) == INSULT;
            let sense = is_insult.then(|| self.class_of(insults, post.word(at))).flatten();
            let is_name = sense.is_some() && names.next_is_capitalised(&fold(post.word(at)));
            let follows_denial = |earlier| excuses.last() == Some(&(earlier, Excuse::Denied));
            let excuse = match sense {
                _ if post.is_denied(at, follows_denial) => Some(Excuse::Denied),
                Some(_) if post.is_aimed(at, |word| self.class_of(insults, word).is_some()) => None,
                Some(_) if is_name => Some(Excuse::Name),
                Some(class) if class == EVERYDAY => Some(Excuse::Literal),
                _ => None,
            };
            still_insults |= excuse.is_none() && is_insult;
            excuses.extend(excuse.map(|excuse| (at, excuse)));
        }
        // Whoever insults in one breath earns no doubt in the next.
        if !still_insults && !excuses.is_empty() {
            apply(&excuses, document, alignment);
        }
    }

    fn class_of(&self, insults: &Insults, word: &str) -> Option<&String> {
        self.0.get(insults.lemma_of(&fold(word.trim_end_matches('\u{fe0f}')))?)
    }
}

/// A document whose tokens have roles. Past its ends, words and kinds are empty.
struct Post<'a>(&'a Document);

impl Post<'_> {
    fn word(&self, at: usize) -> &str {
        self.0.tokens.get(at).map_or("", |span| &self.0.text[span.clone()])
    }

    fn kind(&self, at: usize) -> &str {
        if at < self.0.roles.len() { self.0.roles.get(at).kind } else { "" }
    }

    fn is_among(&self, at: usize, words: &str) -> bool {
        let word = fold(self.word(at));
        // The first test is far quicker, and refuses most words.
        words.contains(&*word)
            && words.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
    }

    /// The nearest place before `at` that holds none of the words.
    fn before(&self, at: usize, skipped: &str) -> Option<usize> {
        (at.saturating_sub(REACH)..at).rev().find(|&place| !self.is_among(place, skipped))
    }

    fn is_denied(&self, at: usize, was_denied: impl Fn(usize) -> bool) -> bool {
        // Most insults follow no negation, nor the apostrophe of one, and that is soon seen.
        let mut earlier = at.saturating_sub(REACH + 2)..at;
        if !earlier
            .any(|place| matches!(self.kind(place), "not" | "quote") || self.word(place) == "’")
        {
            return false;
        }
        let Some(mut verb) = self.before(at, DETERMINERS) else { return false };
        match self.kind(at) {
            INSULT if self.word(verb) == "ni" => verb = verb.wrapping_sub(1),
            INSULT => {}
            PROFANITY if verb + 1 < at => {}
            _ => return false,
        }
        if self.word(verb.wrapping_add(1)) == "ni" && was_denied(verb) {
            return true;
        }
        let Some(negation) = self.negation_of(verb) else { return false };
        let is_supposed = self.is_among(negation.wrapping_sub(1), "si ¿ acaso if");
        let turns = |place| self.kind(place) == "question" || self.is_among(place, TURNS);
        !is_supposed && !(at + 1..=at + 2 * REACH).any(turns)
    }

    /// Where the word is that negates this verb: `no eres`, `nunca has sido`, `no creo que seas`.
    fn negation_of(&self, verb: usize) -> Option<usize> {
        let back = |steps: usize| verb.wrapping_sub(steps);
        // The slang list reads the `t` of `aren't` as `te`.
        if self.word(verb) == "not"
            || (self.is_among(verb, "t te") && self.is_among(back(2), "aren isn"))
        {
            return Some(verb);
        }
        let is_opinion = self.word(back(1)) == "que" && self.is_among(back(2), OPINIONS);
        if !(self.is_among(verb, DENIABLE) || (is_opinion && self.is_among(verb, SUBJUNCTIVES))) {
            return None;
        }
        let negation = self.before(if is_opinion { back(2) } else { verb }, "te me has ha he")?;
        self.is_among(negation, NEGATIONS).then_some(negation)
    }

    /// Whether the word is said of someone or to someone. `may_be_harmless` tells the other words
    /// that prove nothing by standing beside it, as in `perros gatos`.
    fn is_aimed(&self, at: usize, may_be_harmless: impl Fn(&str) -> bool) -> bool {
        let offends = |place: usize| {
            matches!(self.kind(place), INSULT | PROFANITY) && !may_be_harmless(self.word(place))
        };
        let is_target = |place| matches!(self.kind(place), "public" | "group" | "you");
        let (last, next) = (at.wrapping_sub(1), at + 1);
        let is_called = self.before(at, LINKS).is_some_and(|place| self.is_among(place, AIMING));
        let ends_clause = !self.word(next).starts_with(is_letter);
        let is_vocative = self.word(last) == USER
            || (ends_clause && matches!(self.kind(last), "" | "comma" | "exclamation" | "stop"))
            || (ends_clause && matches!(self.kind(last), "verb-2" | "verb+you"));
        let is_of_target =
            self.is_among(next, "de del") && (is_target(next + 1) || offends(next + 1));
        is_called
            || is_vocative
            || is_of_target
            || offends(last)
            || offends(next)
            || is_target(last)
    }
}

/// Finds a document's words in the text as typed, in order, to see their capitals.
struct Names<'a> {
    typed: &'a str,
    read: usize,
}

impl Names<'_> {
    /// Whether the word is next typed as `Vaca`, and not for opening a sentence.
    fn next_is_capitalised(&mut self, folded: &str) -> bool {
        let rest = &self.typed[self.read..];
        let is_word = |kind| matches!(kind, Kind::Word | Kind::PlainWord);
        let found = scan(rest).find(|(kind, span)| {
            is_word(*kind)
                && (folded.len()..folded.len() + 3).contains(&span.len())
                && fold(&rest[span.clone()]) == folded
        });
        let span = found.map_or(rest.len()..rest.len(), |(_, span)| span);
        let (before, word) = (&self.typed[..self.read + span.start], &rest[span.clone()]);
        self.read += span.end;
        word.starts_with(char::is_uppercase)
            && word.ends_with(char::is_lowercase)
            && before.trim_end_matches([' ', '"', '“', '«', '-']).ends_with(is_letter)
    }
}

/// `excuses` are in the order of their tokens.
fn apply(excuses: &[(usize, Excuse)], document: &mut Document, alignment: Option<&mut Alignment>) {
    let excuse_of = |token: usize| {
        excuses.binary_search_by_key(&token, |&(at, _)| at).ok().map(|found| excuses[found].1)
    };
    let mut roles = RoleList::default();
    let old_roles = document.roles.iter().enumerate();
    roles.fill(old_roles.map(|(at, role)| excuse_of(at).map_or(role, Excuse::role)));
    document.roles = roles;

    let (mut text, mut origins, mut copied) = (String::new(), Vec::new(), 0);
    for (at, span) in document.tokens.iter_mut().enumerate() {
        let placeholder = excuse_of(at).and_then(Excuse::placeholder);
        let kept = copied..if placeholder.is_some() { span.start } else { span.end };
        text.extend([&document.text[kept.clone()], placeholder.unwrap_or_default()]);
        if let Some(alignment) = &alignment {
            origins.extend_from_slice(&alignment[kept]);
            origins.resize(text.len(), cover(alignment, span.clone()));
        }
        copied = span.end;
        *span = text.len() - placeholder.map_or(span.len(), str::len)..text.len();
    }
    document.text.replace_range(..copied, &text);
    if let Some(alignment) = alignment {
        alignment.splice(..copied, origins);
    }
}
