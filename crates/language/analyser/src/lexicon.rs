//! The open word classes, held as stems. A word is looked up by cutting it into stem and ending.

use foldhash::HashMap;

use crate::paradigms::{Class, Ending, Paradigms, Sets};
use crate::reading::Reading;
use crate::sieve::Piece;
use crate::source::{DataError, Sources, score};
use crate::spelling::{Letters, Spelling};
use crate::tags::{Tag, Tags};

const CLASSES: [(&str, &str); 5] = [
    ("noun", "nouns.tsv"),
    ("adjective", "adjectives.tsv"),
    ("verb", "verbs.tsv"),
    ("adverb", "adverbs.tsv"),
    ("name", "names.tsv"),
];

struct Lexeme {
    lemma: Box<str>,
    score: i8,
    /// The tags that an auxiliary takes in place of a plain verb's.
    role: Box<[(Tag, Tag)]>,
}

struct Stem {
    spelling: Spelling,
    sets: Sets,
    lexeme: usize,
    /// The previous stem with the same letters: a chain saves an allocation a stem.
    homograph: Option<usize>,
}

pub(crate) struct Lexicon {
    lexemes: Vec<Lexeme>,
    stems: Vec<Stem>,
    last_stem: HashMap<Letters, usize>,
    endings: HashMap<Letters, Vec<Ending>>,
    longest_ending: usize,
}

impl Lexicon {
    pub fn load(sources: &Sources, tags: &Tags) -> Result<Self, DataError> {
        let Paradigms { endings, mut classes } = Paradigms::load(sources, tags)?;
        let lengths = endings.values().flatten().map(|ending| ending.spelling.len());
        let longest_ending = lengths.max().unwrap_or(0);
        let (lexemes, stems, last_stem) = Default::default();
        let mut lexicon = Self { lexemes, stems, last_stem, endings, longest_ending };
        for (class, file) in CLASSES {
            let class = classes.remove(class).unwrap_or_default();
            sources.each_row(file, |[lemma, options]| lexicon.add(lemma, options, &class, tags))?;
        }
        let mut last_stem =
            HashMap::with_capacity_and_hasher(lexicon.stems.len(), Default::default());
        for (index, stem) in lexicon.stems.iter_mut().enumerate() {
            stem.homograph = last_stem.insert(stem.spelling.letters(), index);
        }
        Ok(Self { last_stem, ..lexicon })
    }

    fn add(
        &mut self,
        lemma: &str,
        options: &str,
        class: &Class,
        tags: &Tags,
    ) -> Result<(), String> {
        let mut lexeme = Lexeme { lemma: lemma.into(), score: 0, role: Box::default() };
        let mut paradigm = None;
        for option in options.split_whitespace() {
            match option.split_once('=') {
                Some(("like", name)) => paradigm = Some(name),
                Some(("score", value)) => lexeme.score = score(value)?,
                Some(("role", role)) => {
                    lexeme.role = tags.in_role(role).into();
                    if lexeme.role.is_empty() {
                        return Err(format!("tags.tsv has no tag that ends in `/{role}`"));
                    }
                }
                _ => return Err(format!("`{option}` must start with like=, score= or role=")),
            }
        }
        let lemma_spelling = Spelling::parse(lemma)?;
        for rule in class.paradigm(lemma, paradigm)? {
            let spelling = rule.apply(lemma_spelling)?;
            let lexeme = self.lexemes.len();
            self.stems.push(Stem { spelling, sets: rule.sets, lexeme, homograph: None });
        }
        self.lexemes.push(lexeme);
        Ok(())
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Spelling)> {
        let endings =
            self.endings.values().flatten().map(|ending| (Piece::Ending, ending.spelling));
        self.stems.iter().map(|stem| (Piece::Stem, stem.spelling)).chain(endings)
    }

    /// Each inflected form that `typed` may stand for: its proper spelling and its reading.
    pub fn look_up(&self, typed: Spelling, tags: &Tags) -> Vec<(Spelling, Reading)> {
        let mut found = Vec::new();
        for (head, tail) in (0..=self.longest_ending).map_while(|count| typed.cut(count)) {
            let Some(endings) = self.endings.get(&tail.letters()) else { continue };
            let last = self.last_stem.get(&head.letters()).map(|&index| &self.stems[index]);
            for stem in std::iter::successors(last, |stem| Some(&self.stems[stem.homograph?])) {
                let allowed = endings.iter().filter(|ending| ending.set & stem.sets != 0);
                found.extend(allowed.filter_map(|ending| self.read(typed, stem, ending, tags)));
            }
        }
        found
    }

    fn read(
        &self,
        typed: Spelling,
        stem: &Stem,
        ending: &Ending,
        tags: &Tags,
    ) -> Option<(Spelling, Reading)> {
        let proper = stem.spelling.join(ending.spelling)?;
        let lexeme = &self.lexemes[stem.lexeme];
        let score = typed.fit(proper)? + i32::from(lexeme.score);
        let in_role = lexeme.role.iter().find(|(plain, _)| *plain == ending.tag);
        let tag = in_role.map_or(ending.tag, |&(_, special)| special);
        let lemma = match ending.lemma_ending {
            Some(lemma_ending) => format!("{}{lemma_ending}", stem.spelling).into(),
            None => lexeme.lemma.clone(),
        };
        Some((proper, Reading::new(tags, tag, lemma, score)))
    }
}
