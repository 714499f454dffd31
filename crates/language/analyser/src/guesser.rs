//! Readings for a word that no list explains, from its last letters.

use foldhash::HashMap;

use crate::reading::Reading;
use crate::source::{DataError, Sources, score};
use crate::spelling::{Letters, Spelling};
use crate::tags::{Tag, Tags};

/// Short words are mostly slang or abbreviations, and are left as they are.
const SHORTEST_WORD: usize = 6;
const SHORTEST_STEM: usize = 3;

struct Guess {
    ending: Spelling,
    /// `None` leaves the word as it was typed.
    lemma_ending: Option<Spelling>,
    tag: Tag,
    score: i8,
}

pub(crate) struct Guesser {
    by_ending: HashMap<Letters, Vec<Guess>>,
    noun: Tag,
}

impl Guesser {
    pub fn load(sources: &Sources, tags: &Tags) -> Result<Self, DataError> {
        let mut by_ending = HashMap::<Letters, Vec<Guess>>::default();
        sources.each_row("guesses.tsv", |[ending, lemma_ending, tag, bonus]| {
            let guess = Guess {
                ending: Spelling::parse(ending)?,
                lemma_ending: (lemma_ending != "=")
                    .then(|| Spelling::parse(lemma_ending))
                    .transpose()?,
                tag: tags.named(tag)?,
                score: score(bonus)?,
            };
            by_ending.entry(guess.ending.letters()).or_default().push(guess);
            Ok(())
        })?;
        Ok(Self { by_ending, noun: tags.required("noun.sg")? })
    }

    /// The guesses for the longest ending that has any; failing that, an unchanged noun.
    pub fn guess(&self, typed: Spelling, tags: &Tags) -> Vec<Reading> {
        let apply = |guess: &Guess| {
            let stem = typed.strip_suffix(guess.ending)?;
            let lemma = guess.lemma_ending.map_or(Some(typed), |ending| stem.join(ending))?;
            Some(Reading::new(tags, guess.tag, lemma.to_string(), guess.score.into()))
        };
        let guesses_at = |count| {
            let guesses = self.by_ending.get(&typed.cut(count)?.1.letters())?;
            let readings: Vec<_> = guesses.iter().filter_map(apply).collect();
            (!readings.is_empty()).then_some(readings)
        };
        let longest_ending =
            if typed.len() < SHORTEST_WORD { 0 } else { typed.len() - SHORTEST_STEM };
        let found = (0..=longest_ending).rev().find_map(guesses_at);
        found.unwrap_or_else(|| vec![Reading::new(tags, self.noun, typed.to_string(), 0)])
    }
}
