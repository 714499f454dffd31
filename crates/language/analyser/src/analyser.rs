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
use crate::tagger::{Candidates, Step, Tagger, WIDTH};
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
    memo: Memo<Candidates<Box<[Reading]>>>,
}

/// What one function made of the readings of the tokens met so far. Up to four bytes for each lie
/// beside their token, so that it takes one read from memory.
#[derive(Default)]
pub struct Summaries<T>(Memo<Candidates<[T; WIDTH]>>);

impl Analyser {
    pub fn built_in() -> Self {
        Self::load(Sources::built_in()).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn load(sources: Sources) -> Result<Self, DataError> {
        let tags = Tags::load(&sources)?;
        let tagger = Tagger::load(&sources, &tags)?;
        let morphology = Morphology::load(&sources, tags)?;
        Ok(Self(Arc::new(Data { sources, morphology, tagger, memo: Memo::default() })))
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.0.sources
    }

    /// Analyses a post's tokens. Contractions and verbs with clitics give several words.
    pub fn analyse<'a>(&'a self, tokens: &[&'a str]) -> Vec<Word<'a>> {
        // Room for a few expansions.
        let mut words = Vec::with_capacity(tokens.len() + 4);
        for (index, (reading, &token)) in self.choose(tokens).zip(tokens).enumerate() {
            Word::add_all(index, token, reading, &mut words);
        }
        words
    }

    /// What `summarise` makes of each token and the words that [`analyse`](Self::analyse) gives it,
    /// taken alone. It must be a pure function, and always the same one for `known`.
    #[inline]
    pub fn summarise<'a, T: Copy>(
        &'a self,
        tokens: &[&str],
        known: &'a Summaries<T>,
        summarise: impl Fn(&str, &[Word]) -> T,
    ) -> impl Iterator<Item = T> {
        let keep = move |token: &str, readings: Vec<Reading>| {
            let mut words = Vec::new();
            let mut summaries = readings.iter().map(|reading| {
                words.clear();
                Word::add_all(0, token, Cow::Borrowed(reading), &mut words);
                summarise(token, &words)
            });
            let mut places = [summaries.next().expect("every token has a reading"); WIDTH];
            places[1..].iter_mut().zip(summaries).for_each(|(place, summary)| *place = summary);
            places
        };
        self.tag(tokens, &known.0, keep, |_| ()).map(|(candidates, at)| candidates.readings[at])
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
        // The readings arrive while the search runs.
        let tagged =
            self.tag(tokens, &self.0.memo, |_, all| all.into(), |it| prefetch_index(it, 0));
        tagged.map(|(candidates, at)| match candidates {
            Cow::Borrowed(candidates) => Cow::Borrowed(&candidates.readings[at]),
            Cow::Owned(owned) => Cow::Owned(owned.readings.into_vec().swap_remove(at)),
        })
    }

    /// Each token's candidates, and which of them fits its context.
    #[inline(always)]
    fn tag<'a, R: Clone>(
        &'a self,
        tokens: &[&str],
        memo: &'a Memo<Candidates<R>>,
        keep: impl Fn(&str, Vec<Reading>) -> R,
        prefetch: impl Fn(&R),
    ) -> impl Iterator<Item = (Cow<'a, Candidates<R>>, usize)> {
        let Data { morphology, tagger, .. } = &*self.0;
        let mut steps = Vec::with_capacity(tokens.len());
        let compute =
            |token: &str| Candidates::new(morphology.readings(token), |kept| keep(token, kept));
        memo.get_all(tokens, compute, |candidates| {
            prefetch(&candidates.readings);
            steps.push(Step::new(candidates));
        });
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
    fn add_all(index: usize, token: &'a str, reading: Cow<'a, Reading>, words: &mut Vec<Self>) {
        let word = |part| Self::part(index, token, part);
        match reading {
            _ if reading.parts.is_empty() => words.push(Self::whole(index, token, reading)),
            Cow::Borrowed(reading) => {
                words.extend(reading.parts.iter().map(Cow::Borrowed).map(word))
            }
            Cow::Owned(reading) => {
                words.extend(reading.parts.into_iter().map(Cow::Owned).map(word))
            }
        }
    }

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
