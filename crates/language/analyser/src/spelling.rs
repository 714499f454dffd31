//! A word packed into integers, with its letters apart from its accents.

use std::fmt::{self, Write};

const LETTER_BITS: usize = 5;
const MAX_LETTERS: usize = u128::BITS as usize / LETTER_BITS;

const ACUTE: char = '\u{301}';
const TILDE: char = '\u{303}';
const DIAERESIS: char = '\u{308}';

/// Leaving accents out is common, and adding one is rare.
const MISSING_MARK: i32 = -4;
const STRAY_ACUTE: i32 = -14;

/// The letters of a word without case or accents: what every table is keyed by.
pub(crate) type Letters = u128;

/// Up to 25 letters, the last in the lowest bits, so that cutting and joining are shifts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spelling {
    letters: Letters,
    /// A bit for each letter with an acute accent.
    acutes: u32,
    /// A bit for each ñ or ü.
    tildes: u32,
    length: u8,
}

impl Spelling {
    /// `None` unless the text is a short run of Spanish letters, composed or not.
    pub fn of(text: &str) -> Option<Self> {
        let mut spelling = Self::default();
        for character in text.chars() {
            match character {
                'a'..='z' | 'A'..='Z' => spelling.push(character as u8)?,
                ACUTE if spelling.ends_in_one_of(b"aeiou") => spelling.acutes |= 1,
                TILDE if spelling.ends_in_one_of(b"n") => spelling.tildes |= 1,
                DIAERESIS if spelling.ends_in_one_of(b"u") => spelling.tildes |= 1,
                _ => {
                    let (letter, mark) = decompose(character)?;
                    spelling.push(letter)?;
                    spelling.acutes |= u32::from(mark == ACUTE);
                    spelling.tildes |= u32::from(mark != ACUTE);
                }
            }
        }
        Some(spelling)
    }

    /// Reads a data file's cell, where `0` stands for no letters.
    pub fn parse(cell: &str) -> Result<Self, String> {
        Self::of(if cell == "0" { "" } else { cell })
            .ok_or_else(|| format!("`{cell}` must be {MAX_LETTERS} Spanish letters at most"))
    }

    fn push(&mut self, letter: u8) -> Option<()> {
        let letters = Letters::from(letter.to_ascii_lowercase() - b'a' + 1);
        *self = self.join(Self { letters, length: 1, ..Self::default() })?;
        Some(())
    }

    fn letter_from_end(self, position: usize) -> u8 {
        let code = (self.letters >> (position * LETTER_BITS)) as u8 % (1 << LETTER_BITS);
        b'a' - 1 + code
    }

    fn ends_in_one_of(self, letters: &[u8]) -> bool {
        letters.contains(&self.letter_from_end(0))
    }

    pub fn letters(self) -> Letters {
        self.letters
    }

    /// In lower case, without accents.
    pub fn bytes(self) -> impl Iterator<Item = u8> {
        (0..self.len()).rev().map(move |position| self.letter_from_end(position))
    }

    pub fn len(self) -> usize {
        self.length.into()
    }

    pub fn without_acutes(self) -> Self {
        Self { acutes: 0, ..self }
    }

    /// The word without its last `count` letters, and those letters.
    pub fn cut(self, count: usize) -> Option<(Self, Self)> {
        let head = Self {
            length: self.len().checked_sub(count)? as u8,
            letters: self.letters >> (count * LETTER_BITS),
            acutes: self.acutes >> count,
            tildes: self.tildes >> count,
        };
        let tail = Self {
            length: count as u8,
            letters: self.letters & ((1 << (count * LETTER_BITS)) - 1),
            acutes: self.acutes & ((1 << count) - 1),
            tildes: self.tildes & ((1 << count) - 1),
        };
        Some((head, tail))
    }

    /// `None` if the two are too long together.
    pub fn join(self, tail: Self) -> Option<Self> {
        (self.len() + tail.len() <= MAX_LETTERS).then(|| Self {
            length: self.length + tail.length,
            letters: self.letters << (tail.len() * LETTER_BITS) | tail.letters,
            acutes: self.acutes << tail.len() | tail.acutes,
            tildes: self.tildes << tail.len() | tail.tildes,
        })
    }

    /// The word with each run of three or more like letters cut to one, if it has such a run.
    pub fn unstretched(self) -> Option<Self> {
        let mut rest = self;
        let mut kept = Self::default();
        while rest.len() > 0 {
            let is_last =
                |&position: &usize| rest.letter_from_end(position) == rest.letter_from_end(0);
            let count = (0..rest.len()).take_while(is_last).count();
            let (head, run) = rest.cut(count)?;
            kept = if count < 3 { run } else { run.cut(count - 1)?.0 }.join(kept)?;
            rest = head;
        }
        (kept != self).then_some(kept)
    }

    /// Whether this is `proper`, perhaps with marks left out.
    fn writes(self, proper: Self) -> bool {
        self.letters == proper.letters && self.fit(proper).is_some_and(|fit| fit >= MISSING_MARK)
    }

    #[inline]
    pub fn strip_suffix(self, suffix: Self) -> Option<Self> {
        // Lists of suffixes are tried one by one, and the last letter rules out most.
        if suffix.len() > 0 && self.letter_from_end(0) != suffix.letter_from_end(0) {
            return None;
        }
        let (head, tail) = self.cut(suffix.len())?;
        tail.writes(suffix).then_some(head)
    }

    pub fn strip_prefix(self, prefix: Self) -> Option<Self> {
        let (head, tail) = self.cut(self.len().checked_sub(prefix.len())?)?;
        head.writes(prefix).then_some(tail)
    }

    /// Replaces the last occurrence of exactly `old`, if there is one.
    pub fn replace_last(self, old: Self, new: Self) -> Option<Self> {
        (0..=self.len()).find_map(|kept| {
            let (rest, tail) = self.cut(kept)?;
            let (head, middle) = rest.cut(old.len())?;
            if middle == old { head.join(new)?.join(tail) } else { None }
        })
    }

    /// Scores these marks as a way to type the same letters spelled `proper`. An ñ is never an n.
    pub fn fit(self, proper: Self) -> Option<i32> {
        if self.tildes & !proper.tildes != 0 {
            None
        } else if self.acutes & !proper.acutes != 0 {
            Some(STRAY_ACUTE)
        } else if (self.acutes, self.tildes) != (proper.acutes, proper.tildes) {
            Some(MISSING_MARK)
        } else {
            Some(0)
        }
    }
}

impl fmt::Display for Spelling {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for position in (0..self.len()).rev() {
            let has = |marks: u32| marks >> position & 1 == 1;
            formatter.write_char(match self.letter_from_end(position) {
                b'a' if has(self.acutes) => 'á',
                b'e' if has(self.acutes) => 'é',
                b'i' if has(self.acutes) => 'í',
                b'o' if has(self.acutes) => 'ó',
                b'u' if has(self.acutes) => 'ú',
                b'u' if has(self.tildes) => 'ü',
                b'n' if has(self.tildes) => 'ñ',
                letter => letter.into(),
            })?;
        }
        Ok(())
    }
}

fn decompose(character: char) -> Option<(u8, char)> {
    Some(match character {
        'á' | 'Á' => (b'a', ACUTE),
        'é' | 'É' => (b'e', ACUTE),
        'í' | 'Í' => (b'i', ACUTE),
        'ó' | 'Ó' => (b'o', ACUTE),
        'ú' | 'Ú' => (b'u', ACUTE),
        'ü' | 'Ü' => (b'u', DIAERESIS),
        'ñ' | 'Ñ' => (b'n', TILDE),
        _ => return None,
    })
}

/// Where a token's letter number `index` starts, in bytes; its length if it has no such letter.
pub(crate) fn letter_offset(token: &str, index: usize) -> usize {
    let is_letter =
        |&(_, character): &(usize, char)| ![ACUTE, TILDE, DIAERESIS].contains(&character);
    token.char_indices().filter(is_letter).nth(index).map_or(token.len(), |(offset, _)| offset)
}
