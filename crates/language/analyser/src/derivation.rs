//! Words made from listed ones: diminutives, augmentatives, superlatives and prefixed words.

use foldhash::HashMap;

use crate::Upos;
use crate::reading::Reading;
use crate::sieve::Piece;
use crate::source::{DataError, Sources};
use crate::spelling::{Letters, Spelling};

/// Shorter bases turn up inside unrelated words by chance.
const SHORTEST_SUFFIXED_BASE: usize = 3;
const SHORTEST_PREFIXED_BASE: usize = 5;

pub(crate) struct Derivation {
    /// Each suffix with what the base has in its place, listed under the suffix's letters.
    suffixes: HashMap<Letters, Vec<(Spelling, Spelling)>>,
    longest_suffix: usize,
    prefixes: Vec<Spelling>,
}

impl Derivation {
    pub fn load(sources: &Sources) -> Result<Self, DataError> {
        let (mut suffixes, mut longest_suffix) = (HashMap::<Letters, Vec<_>>::default(), 0);
        sources.each_row("suffixes.tsv", |[suffix, base_endings]| {
            let suffix = Spelling::parse(suffix)?;
            longest_suffix = suffix.len().max(longest_suffix);
            for ending in base_endings.split(' ') {
                suffixes
                    .entry(suffix.letters())
                    .or_default()
                    .push((suffix, Spelling::parse(ending)?));
            }
            Ok(())
        })?;
        let mut prefixes = Vec::new();
        sources.each_row("prefixes.tsv", |[prefix]| {
            prefixes.push(Spelling::parse(prefix)?);
            Ok(())
        })?;
        Ok(Self { suffixes, longest_suffix, prefixes })
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Spelling)> {
        let suffixes = self.suffixes.values().flatten().map(|&(suffix, _)| (Piece::Tail, suffix));
        self.prefixes.iter().map(|&prefix| (Piece::Prefix, prefix)).chain(suffixes)
    }

    /// The readings of the first base that `look_up` knows: `perritos` reads as `perros`.
    pub fn without_suffix(
        &self,
        typed: Spelling,
        look_up: impl Fn(Spelling) -> Vec<Reading>,
    ) -> Option<Vec<Reading>> {
        let listed = |length| self.suffixes.get(&typed.cut(length)?.1.letters());
        let mut longest_first = (0..=self.longest_suffix).rev().filter_map(listed).flatten();
        longest_first.find_map(|&(suffix, ending)| {
            let base = typed.strip_suffix(suffix)?.join(ending)?;
            if base.len() < SHORTEST_SUFFIXED_BASE {
                return None;
            }
            let mut readings = look_up(base);
            readings.retain(|reading| matches!(reading.upos, Upos::Noun | Upos::Adj | Upos::Adv));
            (!readings.is_empty()).then_some(readings)
        })
    }

    /// The same for a prefix, which stays in the lemma: `reeligió` gives `reelegir`.
    pub fn without_prefix(
        &self,
        typed: Spelling,
        look_up: impl Fn(Spelling) -> Vec<Reading>,
    ) -> Option<Vec<Reading>> {
        self.prefixes.iter().find_map(|&prefix| {
            let base = typed.strip_prefix(prefix)?;
            if base.len() < SHORTEST_PREFIXED_BASE {
                return None;
            }
            let mut readings = look_up(base);
            readings.retain(|reading| matches!(reading.upos, Upos::Noun | Upos::Adj | Upos::Verb));
            for reading in &mut readings {
                reading.lemma = format!("{prefix}{}", reading.lemma).into();
            }
            (!readings.is_empty()).then_some(readings)
        })
    }
}
