//! Applies the settings that work on characters, as it writes a document.

use std::ops::Range;

use unicode_normalization::char::{decompose_canonical, decompose_compatible};

use crate::alignment::Alignment;
use crate::characters::{Class, classify, is_accent, is_microtc_punctuation, is_plainly_lower};
use crate::scanner::NUMBER;
use crate::{Document, Settings, Tokenizer, Treatment};

/// The bytes of the input that some output stands for.
#[derive(Clone)]
pub(crate) enum Provenance {
    /// The text is copied from this offset, so each character has an origin of its own.
    Copied(usize),
    Replaces(Range<usize>),
}

impl Provenance {
    fn of(&self, bytes: Range<usize>) -> Range<usize> {
        match self {
            Provenance::Copied(start) => start + bytes.start..start + bytes.end,
            Provenance::Replaces(whole) => whole.clone(),
        }
    }
}

pub(crate) struct Writer<'a> {
    settings: &'a Settings,
    document: &'a mut Document,
    alignment: Option<&'a mut Alignment>,
    token_start: usize,
    /// The character last met, and how many times in a row.
    run: (char, usize),
}

impl<'a> Writer<'a> {
    pub fn new(
        settings: &'a Settings,
        document: &'a mut Document,
        alignment: Option<&'a mut Alignment>,
    ) -> Self {
        Self { settings, token_start: document.text.len(), document, alignment, run: (' ', 0) }
    }

    #[inline]
    pub fn space(&mut self, origin: Range<usize>) {
        self.document.text.push(' ');
        self.trace(origin);
        self.token_start = self.document.text.len();
        self.run = (' ', 0);
    }

    /// Writes a token that no setting may alter.
    pub fn placeholder(&mut self, placeholder: &str, origin: Range<usize>) {
        self.verbatim(placeholder, origin);
        self.end_token();
    }

    /// Writes a token, or nothing if the settings leave none of it.
    #[inline]
    pub fn token(&mut self, token: &str, origin: Provenance) {
        if self.is_copied_whole(token) {
            self.copy(token);
        } else {
            self.spell(token, origin);
        }
        self.end_token();
    }

    /// Marks some bytes of the next plain run as a token.
    #[inline]
    pub fn announce_word(&mut self, bytes: Range<usize>) {
        self.document.tokens.push(self.token_start + bytes.start..self.token_start + bytes.end);
    }

    /// Writes ASCII letters and spaces that no setting but `lowercase` can change.
    #[inline]
    pub fn plain_run(&mut self, run: &str) {
        self.copy(run);
        self.token_start = self.document.text.len();
    }

    #[inline]
    fn copy(&mut self, text: &str) {
        self.document.text.push_str(text);
        if self.settings.lowercase {
            self.document.text[self.token_start..].make_ascii_lowercase();
        }
    }

    /// Notes punctuation marks, whether or not they go on to be written.
    pub fn note_punctuation(&mut self, token: &str) {
        let marks = token.chars().filter(|&mark| classify(mark) == Class::Punctuation);
        self.document.punctuation.extend(marks);
    }

    /// Most tokens need no work character by character, beyond lowering ASCII capitals.
    #[inline]
    fn is_copied_whole(&self, token: &str) -> bool {
        let settings = self.settings;
        let keeps_ascii = settings.numbers == Treatment::Keep && !settings.drop_punctuation;
        let keeps_others = keeps_ascii
            && !(settings.ascii_only || settings.strip_accents)
            && settings.tokenizer != Tokenizer::Microtc;
        let is_kept = |character: char| match character {
            'a'..='z' | 'A'..='Z' => true,
            '!'..='~' => keeps_ascii,
            _ => keeps_others && is_plainly_lower(character),
        };
        settings.max_repeats == 0 && self.alignment.is_none() && token.chars().all(is_kept)
    }

    fn spell(&mut self, token: &str, origin: Provenance) {
        let mut at = 0;
        while let Some(character) = token[at..].chars().next() {
            let is_number = character.is_ascii_digit() && self.settings.numbers != Treatment::Keep;
            let length = if is_number { decimal(&token[at..]) } else { character.len_utf8() };
            let origin = origin.of(at..at + length);
            at += length;
            if is_number {
                if self.settings.numbers == Treatment::Group {
                    self.verbatim(NUMBER, origin);
                }
            } else if character.is_ascii() {
                self.put(character, origin);
            } else {
                self.decompose(character, origin);
            }
        }
    }

    fn decompose(&mut self, character: char, origin: Range<usize>) {
        let Settings { ascii_only, strip_accents, keep_enye, tokenizer, .. } = *self.settings;
        if ascii_only {
            decompose_compatible(character, |part| self.put(part, origin.clone()));
        } else if keep_enye && matches!(character, 'ñ' | 'Ñ') {
            self.put(character, origin);
        } else if strip_accents || tokenizer == Tokenizer::Microtc {
            decompose_canonical(character, |part| self.put(part, origin.clone()));
        } else {
            self.put(character, origin);
        }
    }

    #[inline]
    fn put(&mut self, character: char, origin: Range<usize>) {
        if !self.settings.lowercase {
            self.filter(character, origin);
        } else if character.is_ascii() || is_plainly_lower(character) {
            self.filter(character.to_ascii_lowercase(), origin);
        } else {
            character.to_lowercase().for_each(|lower| self.filter(lower, origin.clone()));
        }
    }

    #[inline]
    fn filter(&mut self, character: char, origin: Range<usize>) {
        let settings = self.settings;
        // NFKD turns a lone accent, such as `´`, into a space and a combining mark.
        let foreign = settings.ascii_only && (!character.is_ascii() || character == ' ');
        if foreign || (settings.strip_accents && is_accent(character)) {
            return self.absorb(origin);
        }
        self.run = (character, if self.run.0 == character { self.run.1 + 1 } else { 1 });
        if settings.max_repeats > 0 && self.run.1 > settings.max_repeats {
            return self.absorb(origin);
        }
        if !(settings.drop_punctuation && self.is_punctuation(character)) {
            self.document.text.push(character);
            self.trace(origin);
        }
    }

    fn is_punctuation(&self, character: char) -> bool {
        match self.settings.tokenizer {
            Tokenizer::Social | Tokenizer::Spaces => classify(character) == Class::Punctuation,
            Tokenizer::Microtc => is_microtc_punctuation(character),
        }
    }

    fn verbatim(&mut self, text: &str, origin: Range<usize>) {
        self.document.text.push_str(text);
        self.trace(origin);
        self.run = (' ', 0);
    }

    #[inline]
    fn trace(&mut self, origin: Range<usize>) {
        if let Some(alignment) = &mut self.alignment {
            alignment.resize(self.document.text.len(), origin);
        }
    }

    /// Counts a character that is left out as part of the token's last one.
    fn absorb(&mut self, origin: Range<usize>) {
        let token = self.alignment.as_mut().map(|aligned| &mut aligned[self.token_start..]);
        if let Some([.., last]) = token {
            last.end = origin.end;
        }
    }

    #[inline]
    fn end_token(&mut self) {
        let end = self.document.text.len();
        if end > self.token_start {
            self.document.tokens.push(self.token_start..end);
            self.token_start = end;
        }
    }
}

/// The length of the digits that start `text`, with their decimals.
fn decimal(text: &str) -> usize {
    let digits = |bytes: &[u8]| bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let whole = digits(text.as_bytes());
    match &text.as_bytes()[whole..] {
        [b'.', decimals @ ..] if digits(decimals) > 0 => whole + 1 + digits(decimals),
        _ => whole,
    }
}
