//! Every reading of one token, out of context.

use crate::Upos;
use crate::clitics::Clitics;
use crate::derivation::Derivation;
use crate::forms::Forms;
use crate::guesser::Guesser;
use crate::lexicon::Lexicon;
use crate::reading::Reading;
use crate::shape::{Case, SHAPE_TAGS, Shape};
use crate::sieve::Piece;
use crate::source::{DataError, Sources};
use crate::spelling::Spelling;
use crate::tags::{Tag, Tags};

/// A capital outweighs a guess, and makes a listed name certain.
const CAPITALISED_NAME: i32 = 10;
/// Names are seldom spelled like a verb form or a function word alone.
const UNLIKELY_TITLE: i32 = -8;

pub(crate) struct Morphology {
    tags: Tags,
    lexicon: Lexicon,
    forms: Forms,
    clitics: Clitics,
    derivation: Derivation,
    guesser: Guesser,
    shape_tags: Vec<Tag>,
    name: Tag,
    title: Tag,
}

impl Morphology {
    pub fn load(sources: &Sources, tags: Tags) -> Result<Self, DataError> {
        Ok(Self {
            lexicon: Lexicon::load(sources, &tags)?,
            forms: Forms::load(sources, &tags)?,
            clitics: Clitics::load(sources, &tags)?,
            derivation: Derivation::load(sources)?,
            guesser: Guesser::load(sources, &tags)?,
            shape_tags: SHAPE_TAGS
                .iter()
                .map(|name| tags.required(name))
                .collect::<Result<_, _>>()?,
            name: tags.required("name")?,
            title: tags.required("title")?,
            tags,
        })
    }

    pub fn knows(&self, token: &str) -> bool {
        spell(token).is_some_and(|typed| self.known(typed).is_some())
    }

    /// All that known words are made of.
    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Spelling)> {
        let Self { forms, lexicon, clitics, derivation, .. } = self;
        forms.pieces().chain(lexicon.pieces()).chain(clitics.pieces()).chain(derivation.pieces())
    }

    /// Never empty.
    pub fn readings(&self, token: &str) -> Vec<Reading> {
        let Some(typed) = spell(token) else {
            let shape = Shape::of(token);
            let tag = self.shape_tags[shape as usize];
            return vec![Reading::new(&self.tags, tag, shape.lemma(token), 0)];
        };
        let known = self.known(typed);
        let is_known = known.is_some();
        let mut readings = known.unwrap_or_else(|| self.guesser.guess(typed, &self.tags));
        if let Some((tag, score)) = self.as_name(Case::of(token), is_known, &readings) {
            readings.push(Reading::new(&self.tags, tag, recase(typed, token), score));
        }
        readings
    }

    /// The tag and score of a capitalised word taken as a name, given its other readings.
    fn as_name(&self, case: Case, is_known: bool, readings: &[Reading]) -> Option<(Tag, i32)> {
        let has = |upos| readings.iter().any(|reading| reading.upos == upos);
        match case {
            Case::Lower => None,
            _ if !is_known => Some((self.name, CAPITALISED_NAME)),
            // Posts are often shouted, so a known word in capitals is no more a name for that.
            Case::Upper => None,
            Case::Title if has(Upos::Propn) => Some((self.name, CAPITALISED_NAME)),
            Case::Title if has(Upos::Noun) || has(Upos::Adj) => Some((self.title, 0)),
            Case::Title => Some((self.title, UNLIKELY_TITLE)),
        }
    }

    /// The readings that rest on the lists, of the word or else of `culero` for `culeroooo`.
    fn known(&self, typed: Spelling) -> Option<Vec<Reading>> {
        self.explain(typed).or_else(|| {
            let mut readings = self.explain(typed.unstretched().filter(|word| word.len() > 1)?)?;
            // Parts count letters, and those have moved.
            readings.iter_mut().for_each(|reading| reading.parts = Box::default());
            Some(readings)
        })
    }

    /// Derivation is tried only on what is not itself listed.
    fn explain(&self, typed: Spelling) -> Option<Vec<Reading>> {
        let inflected = |word| self.lexicon.look_up(word, &self.tags);
        let open_class =
            |word| inflected(word).into_iter().map(|(_, reading)| reading).collect::<Vec<_>>();
        let mut readings: Vec<_> = self.forms.look_up(typed).collect();
        readings.extend(open_class(typed));
        readings.extend(self.clitics.split(typed, inflected));
        if !readings.is_empty() {
            return Some(readings);
        }
        let suffixed = self.derivation.without_suffix(typed, open_class);
        suffixed.or_else(|| self.derivation.without_prefix(typed, open_class))
    }
}

fn spell(token: &str) -> Option<Spelling> {
    Spelling::of(token).filter(|typed| typed.len() > 0)
}

/// The token with its accents composed, so that both encodings of a name give one lemma.
fn recase(typed: Spelling, token: &str) -> String {
    let capitals =
        token.chars().filter(|character| character.is_alphabetic()).map(char::is_uppercase);
    let mut name = String::new();
    for (letter, is_capital) in typed.to_string().chars().zip(capitals) {
        if is_capital { name.extend(letter.to_uppercase()) } else { name.push(letter) }
    }
    name
}
