use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use prefetch_index::prefetch_index;

use crate::Upos;
use crate::memo::Memo;
use crate::morphology::Morphology;
use crate::reading::{Part, Reading};
use crate::sieve::Piece;
use crate::source::{DataError, Sources};
use crate::spelling::{Spelling, letter_offset};
use crate::tagger::{Candidates, Step, Tagger};
use crate::tags::Tags;

/// A syntactic word: a whole token, or one of the words that a token such as `del` joins.
#[derive(Clone, Debug, PartialEq)]
pub struct Word<'a> {
    /// The token's index in the input.
    pub token: usize,
    /// The word's bytes within that token. A token's words tile it.
    pub span: Range<usize>,
    /// The token as given; for part of a token, the word as it is spelled alone.
    pub form: Cow<'a, str>,
    /// In lower case and properly accented, but for names and unknown words.
    pub lemma: Cow<'a, str>,
    pub upos: Upos,
}

/// Expands, tags and lemmatises Spanish. Clones share their data.
#[derive(Clone)]
pub struct Analyser(Arc<Data>);

struct Data {
    sources: Sources,
    morphology: Morphology,
    tagger: Tagger,
    memo: Memo<Candidates>,
}

impl Analyser {
    pub fn built_in() -> Self {
        Self::load(Sources::built_in()).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn load(sources: Sources) -> Result<Self, DataError> {
        let tags = Tags::load(&sources)?;
        let tagger = Tagger::load(&sources, &tags)?;
        let morphology = Morphology::load(&sources, tags)?;
        Ok(Self(Arc::new(Data { sources, morphology, tagger, memo: Memo::new() })))
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.0.sources
    }

    /// Analyses a post's tokens. Contractions and verbs with clitics give several words.
    pub fn analyse<'a>(&'a self, tokens: &[&'a str]) -> Vec<Word<'a>> {
        // Room for a few expansions.
        let mut words = Vec::with_capacity(tokens.len() + 4);
        for (index, (reading, &token)) in self.choose(tokens).zip(tokens).enumerate() {
            if reading.parts.is_empty() {
                words.push(Word::whole(index, token, reading));
            } else {
                let word = |part| Word::part(index, token, part);
                match reading {
                    Cow::Borrowed(reading) => {
                        words.extend(reading.parts.iter().map(Cow::Borrowed).map(word))
                    }
                    Cow::Owned(reading) => {
                        words.extend(reading.parts.into_iter().map(Cow::Owned).map(word))
                    }
                }
            }
        }
        words
    }

    /// Gives one word for each given word. One that joins several gets the first one's lemma.
    pub fn analyse_words<'a>(&'a self, words: &[&'a str]) -> Vec<Word<'a>> {
        let readings = self.choose(words).enumerate();
        readings.map(|(index, reading)| Word::whole(index, words[index], reading)).collect()
    }

    /// Whether the lists explain this word, with or without its accents, so that it needs no guess.
    pub fn knows(&self, word: &str) -> bool {
        self.0.morphology.knows(word)
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Piece, Spelling)> {
        self.0.morphology.pieces()
    }

    /// Each token's reading in context.
    #[inline(always)]
    fn choose<'a>(&'a self, tokens: &[&str]) -> impl Iterator<Item = Cow<'a, Reading>> {
        let Data { morphology, tagger, memo, .. } = &*self.0;
        let mut steps = Vec::with_capacity(tokens.len());
        let compute = |token: &str| Candidates::new(morphology.readings(token));
        memo.get_all(tokens, compute, |candidates| steps.push(Step::new(candidates)));
        tagger.choose(steps)
    }
}

impl PartialEq for Analyser {
    fn eq(&self, other: &Self) -> bool {
        self.sources() == other.sources()
    }
}

impl fmt::Debug for Analyser {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Analyser").finish_non_exhaustive()
    }
}

impl<'a> Word<'a> {
    #[inline(always)]
    fn whole(index: usize, token: &'a str, reading: Cow<'a, Reading>) -> Self {
        let upos = reading.upos;
        let lemma = match reading {
            Cow::Borrowed(reading) => Cow::Borrowed(&*reading.lemma),
            Cow::Owned(reading) => Cow::Owned(reading.lemma.into()),
        };
        // Lemmas lie all over memory, and the caller will read them next.
        prefetch_index(lemma.as_bytes(), 0);
        Self { token: index, span: 0..token.len(), form: token.into(), lemma, upos }
    }

    fn part(index: usize, token: &str, part: Cow<'a, Part>) -> Self {
        let span = letter_offset(token, part.letters.start)..letter_offset(token, part.letters.end);
        let upos = part.upos;
        let (form, lemma) = match part {
            Cow::Borrowed(part) => (Cow::Borrowed(&*part.form), Cow::Borrowed(&*part.lemma)),
            Cow::Owned(part) => (Cow::Owned(part.form.into()), Cow::Owned(part.lemma.into())),
        };
        Self { token: index, span, form, lemma, upos }
    }
}
