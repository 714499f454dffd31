//! Forms that are listed whole: function words, interjections, odd inflections and contractions.

use foldhash::HashMap;

use crate::Upos;
use crate::reading::{Part, Reading};
use crate::sieve::Piece;
use crate::source::{DataError, Sources, score};
use crate::spelling::{Letters, Spelling};
use crate::tags::Tags;

#[derive(Default)]
pub(crate) struct Forms(HashMap<Letters, Vec<(Spelling, Reading)>>);

impl Forms {
    pub fn load(sources: &Sources, tags: &Tags) -> Result<Self, DataError> {
        let mut forms = Self::default();
        sources.each_row("forms.tsv", |[form, lemma, tag, bonus]| {
            let reading = Reading::new(tags, tags.named(tag)?, lemma, score(bonus)?.into());
            forms.add(Spelling::parse(form)?, reading);
            Ok(())
        })?;
        sources.each_row("contractions.tsv", |[form, tag, words]| {
            let (spelling, parts) = parse_contraction(form, words)?;
            let whole = Reading::new(tags, tags.named(tag)?, parts[0].lemma.clone(), 0);
            forms.add(spelling, Reading { parts, ..whole });
            Ok(())
        })?;
        Ok(forms)
    }

    fn add(&mut self, spelling: Spelling, reading: Reading) {
        self.0.entry(spelling.letters()).or_default().push((spelling, reading));
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Spelling)> {
        self.0.values().flatten().map(|&(spelling, _)| (Piece::Word, spelling))
    }

    pub fn look_up(&self, typed: Spelling) -> impl Iterator<Item = Reading> {
        let listed = self.0.get(&typed.letters()).into_iter().flatten();
        listed.filter_map(move |(proper, reading)| {
            Some(reading.clone().rescored(typed.fit(*proper)?))
        })
    }
}

/// Reads `de+l` with `de/de/ADP el/el/DET`. There is always a part.
fn parse_contraction(form: &str, words: &str) -> Result<(Spelling, Box<[Part]>), String> {
    if form.split('+').count() != words.split(' ').count() {
        return Err(format!("give one word for each piece of `{form}`"));
    }
    let mut parts = Vec::new();
    let mut start = 0;
    for (piece, word) in form.split('+').zip(words.split(' ')) {
        let [form, lemma, upos] = word.split('/').collect::<Vec<_>>()[..] else {
            return Err(format!("write `{word}` as FORM/LEMMA/UPOS"));
        };
        let letters = start..start + Spelling::parse(piece)?.len();
        start = letters.end;
        parts.push(Part {
            letters,
            form: form.into(),
            lemma: lemma.into(),
            upos: Upos::named(upos)?,
        });
    }
    Ok((Spelling::parse(&form.replace('+', ""))?, parts.into()))
}
