//! Abbreviations and slang, with what they mean.

use foldhash::HashMap;

use crate::characters::fold;
use crate::normalizer::lowercase;

const SKETCH_BITS: u32 = 14;

pub(crate) struct Slang {
    meanings: HashMap<String, String>,
    /// Whether any form has each sketch.
    sketches: Box<[bool; 1 << SKETCH_BITS]>,
}

impl Default for Slang {
    fn default() -> Self {
        Self { meanings: HashMap::default(), sketches: Box::new([false; _]) }
    }
}

impl Slang {
    pub fn insert(&mut self, form: String, meaning: String) {
        if !form.is_empty() {
            self.sketches[sketch(&form)] = true;
        }
        self.meanings.insert(form, meaning);
    }

    pub fn meanings(&self) -> &HashMap<String, String> {
        &self.meanings
    }

    #[inline]
    pub fn meaning(&self, word: &str) -> Option<&str> {
        if self.meanings.is_empty() { None } else { self.look_up(word) }
    }

    /// For a word of ASCII letters. Nearly all are cleared without being folded or hashed.
    #[inline]
    pub fn holds_plain(&self, word: &str) -> bool {
        self.sketches[sketch(word)] && self.look_up(word).is_some()
    }

    fn look_up(&self, word: &str) -> Option<&str> {
        let folded = fold(word);
        let accented =
            || (folded.len() != word.len()).then(|| self.meanings.get(&*lowercase(word)))?;
        accented().or_else(|| self.meanings.get(&*folded)).map(String::as_str)
    }
}

/// A hash of a word's length and three of its bytes, whatever their case.
#[inline]
fn sketch(word: &str) -> usize {
    let (bytes, length) = (word.as_bytes(), word.len());
    let [first, middle, last] = [0, length / 2, length - 1].map(|at| bytes[at] | 0x20);
    let sample = u32::from_le_bytes([first, middle, last, length as u8]);
    (sample.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SKETCH_BITS)) as usize
}
