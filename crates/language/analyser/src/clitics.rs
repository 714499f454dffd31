//! Pronouns written onto a verb: `decirte`, `dándoselo`, `vámonos`.

use crate::Upos;
use crate::reading::{Part, Reading};
use crate::sieve::Piece;
use crate::source::{DataError, Sources};
use crate::spelling::Spelling;
use crate::tags::{Tag, Tags};

/// Keeps `tomate` a noun, and lets `tómate` be a verb.
const SPLIT: i32 = -3;

struct Clitic {
    spelling: Spelling,
    lemma: Box<str>,
    /// Clitics follow the verb in rising order of slot.
    slot: u8,
    /// The letter that a verb may lose before it.
    elides: Option<Spelling>,
}

pub(crate) struct Clitics {
    clitics: Vec<Clitic>,
    hosts: Vec<Tag>,
}

/// A word cut into what may be a verb and the clitics after it.
struct Cut<'a> {
    head: Spelling,
    clitics: Vec<&'a Clitic>,
}

impl Clitics {
    pub fn load(sources: &Sources, tags: &Tags) -> Result<Self, DataError> {
        let mut clitics = Vec::<Clitic>::new();
        sources.each_row("clitics.tsv", |[form, lemma, slot, elides]| {
            let spelling = Spelling::parse(form)?;
            if spelling.len() == 0 || clitics.iter().any(|other| other.spelling == spelling) {
                return Err(format!("the clitic `{form}` is empty or repeated; remove it"));
            }
            let slot = slot.parse().map_err(|_| format!("the slot `{slot}` must be 0 to 255"))?;
            let elides = (!elides.is_empty()).then(|| Spelling::parse(elides)).transpose()?;
            clitics.push(Clitic { spelling, lemma: lemma.into(), slot, elides });
            Ok(())
        })?;
        let hosts = tags.select("@host").map_err(|_| DataError::MissingTag("@host"))?;
        Ok(Self { clitics, hosts })
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Spelling)> {
        self.clitics.iter().map(|clitic| (Piece::Tail, clitic.spelling))
    }

    /// Each way to read `typed` as a verb and its clitics. `look_up` reads a bare word.
    pub fn split(
        &self,
        typed: Spelling,
        look_up: impl Fn(Spelling) -> Vec<(Spelling, Reading)>,
    ) -> Vec<Reading> {
        let mut readings = Vec::new();
        for cut in self.cuts(typed) {
            // The accent that clitics put on a verb is not the verb's own.
            let bare = cut.head.without_acutes();
            let restored = cut.clitics[0].elides.and_then(|letter| bare.join(letter));
            for (form, verb) in std::iter::once(bare).chain(restored).flat_map(&look_up) {
                if self.hosts.contains(&verb.tag) {
                    let parts = cut.parts(form, &verb);
                    readings.push(Reading { parts, ..verb }.rescored(SPLIT));
                }
            }
        }
        readings
    }

    fn cuts(&self, typed: Spelling) -> Vec<Cut<'_>> {
        let mut cuts = Vec::new();
        self.extend_cuts(typed, &[], &mut cuts);
        cuts
    }

    fn extend_cuts<'a>(&'a self, word: Spelling, after: &[&'a Clitic], cuts: &mut Vec<Cut<'a>>) {
        for clitic in &self.clitics {
            let in_order = after.first().is_none_or(|next| clitic.slot < next.slot);
            if let Some(head) = word.strip_suffix(clitic.spelling).filter(|_| in_order) {
                let clitics = [&[clitic], after].concat();
                self.extend_cuts(head, &clitics, cuts);
                cuts.push(Cut { head, clitics });
            }
        }
    }
}

impl Cut<'_> {
    fn parts(&self, form: Spelling, verb: &Reading) -> Box<[Part]> {
        let mut end = self.head.len();
        let (form, lemma) = (form.to_string().into(), verb.lemma.clone());
        let mut parts = vec![Part { letters: 0..end, form, lemma, upos: verb.upos }];
        for clitic in &self.clitics {
            let letters = end..end + clitic.spelling.len();
            end = letters.end;
            let (form, lemma) = (clitic.spelling.to_string().into(), clitic.lemma.clone());
            parts.push(Part { letters, form, lemma, upos: Upos::Pron });
        }
        parts.into()
    }
}
