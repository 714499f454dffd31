//! Inflection: a paradigm edits a lemma into stems, and gives each stem some sets of endings.

use foldhash::HashMap;

use crate::source::{DataError, Sources};
use crate::spelling::{Letters, Spelling};
use crate::tags::{Tag, Tags};

/// A bit for each set of endings.
pub(crate) type Sets = u128;

pub(crate) struct Ending {
    pub spelling: Spelling,
    pub set: Sets,
    pub tag: Tag,
    /// Where the form is a word of its own (`cansadas`), what follows the stem in its lemma.
    pub lemma_ending: Option<Spelling>,
}

pub(crate) struct StemRule {
    edits: Vec<(Spelling, Spelling)>,
    pub sets: Sets,
}

impl StemRule {
    pub fn apply(&self, lemma: Spelling) -> Result<Spelling, String> {
        self.edits.iter().try_fold(lemma, |stem, &(old, new)| {
            let edited = stem.replace_last(old, new);
            edited.ok_or_else(|| {
                format!("its paradigm cannot turn `{old}` into `{new}`; name another")
            })
        })
    }
}

/// The paradigms of one word class.
#[derive(Default)]
pub(crate) struct Class<'a> {
    by_name: HashMap<&'a str, Vec<StemRule>>,
    /// Those named `-ending`, by that ending.
    by_ending: HashMap<&'a str, Vec<StemRule>>,
    longest_ending: usize,
}

impl<'a> Class<'a> {
    fn add(&mut self, name: &'a str, rule: StemRule) {
        match name.strip_prefix('-') {
            Some(ending) => {
                self.longest_ending = self.longest_ending.max(ending.len());
                self.by_ending.entry(ending).or_default().push(rule);
            }
            None => self.by_name.entry(name).or_default().push(rule),
        }
    }

    /// The paradigm named, or else the one for the lemma's longest ending.
    pub fn paradigm(&self, lemma: &str, name: Option<&str>) -> Result<&[StemRule], String> {
        let found = match name.map(|name| (name, name.strip_prefix('-'))) {
            Some((_, Some(ending))) => self.by_ending.get(ending),
            Some((name, None)) => self.by_name.get(name),
            None => {
                let first = lemma.len().saturating_sub(self.longest_ending);
                (first..=lemma.len()).find_map(|start| self.by_ending.get(lemma.get(start..)?))
            }
        };
        let missing = || format!("paradigms.tsv has no paradigm for `{}`", name.unwrap_or(lemma));
        found.map(Vec::as_slice).ok_or_else(missing)
    }
}

pub(crate) struct Paradigms<'a> {
    pub endings: HashMap<Letters, Vec<Ending>>,
    pub classes: HashMap<&'a str, Class<'a>>,
}

impl<'a> Paradigms<'a> {
    pub fn load(sources: &'a Sources, tags: &Tags) -> Result<Self, DataError> {
        let mut sets = HashMap::<&str, Sets>::default();
        let mut endings = HashMap::<Letters, Vec<Ending>>::default();
        sources.each_row("endings.tsv", |[name, tag, list, lemma_ending]| {
            let unused = Sets::checked_shl(1, sets.len() as u32);
            let set = sets.get(name).copied().or(unused).ok_or("128 sets is the most")?;
            sets.insert(name, set);
            let tag = tags.named(tag)?;
            let lemma_ending =
                (!lemma_ending.is_empty()).then(|| Spelling::parse(lemma_ending)).transpose()?;
            for ending in list.split_whitespace() {
                let spelling = Spelling::parse(ending)?;
                let ending = Ending { spelling, set, tag, lemma_ending };
                endings.entry(spelling.letters()).or_default().push(ending);
            }
            Ok(())
        })?;

        let mut classes = HashMap::<&str, Class>::default();
        sources.each_row("paradigms.tsv", |[class, name, edits, set_names]| {
            let edits = edits.split_whitespace().map(parse_edit).collect::<Result<_, _>>()?;
            let mut rule = StemRule { edits, sets: 0 };
            for set in set_names.split(' ') {
                rule.sets |=
                    sets.get(set).ok_or_else(|| format!("endings.tsv has no set `{set}`"))?;
            }
            classes.entry(class).or_default().add(name, rule);
            Ok(())
        })?;
        Ok(Self { endings, classes })
    }
}

fn parse_edit(edit: &str) -> Result<(Spelling, Spelling), String> {
    let (old, new) = edit.split_once('>').ok_or_else(|| format!("write `{edit}` as OLD>NEW"))?;
    Ok((Spelling::parse(old)?, Spelling::parse(new)?))
}
