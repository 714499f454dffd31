use crate::fingerprints::{ABSENT, FingerprintMap, fingerprint};

/// Strings laid end to end, so that none needs memory of its own.
#[derive(Clone, Debug, Default, PartialEq)]
struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    #[inline]
    fn push(&mut self, string: &str) -> u32 {
        self.text.push_str(string);
        self.ends.push(self.text.len());
        self.ends.len() as u32 - 1
    }

    #[inline]
    fn get(&self, number: usize) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[number]]
    }
}

/// Terms that wait to be looked up together.
#[derive(Default)]
pub(crate) struct Batch {
    keys: Vec<u64>,
    /// Only a vocabulary that is still growing needs the terms themselves.
    spellings: Strings,
}

impl Batch {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.spellings.text.clear();
        self.spellings.ends.clear();
    }
}

/// Gives terms their numbers. `&Terms` skips unknown terms, and `&mut Terms` learns them.
pub(crate) trait Numbering {
    fn add(&self, batch: &mut Batch, term: &str);

    /// Appends the numbers of the batch's terms, in order.
    fn number(&mut self, batch: &Batch, numbers: &mut Vec<u32>);
}

/// Distinct strings, numbered in the order in which they came.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    numbers: FingerprintMap,
    strings: Strings,
}

impl PartialEq for Terms {
    fn eq(&self, other: &Self) -> bool {
        self.strings == other.strings
    }
}

impl Terms {
    pub fn with_capacity(terms: usize) -> Self {
        Self { numbers: FingerprintMap::with_capacity(terms), strings: Strings::default() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn find(&self, term: &str) -> Option<u32> {
        Some(self.numbers.get(fingerprint(term))).filter(|&number| number != ABSENT)
    }

    /// The term's number, which is a new one if it was not there.
    pub fn insert(&mut self, term: &str) -> u32 {
        self.numbers.get_or_insert(fingerprint(term), || self.strings.push(term))
    }

    /// Inserts the other's terms in order, and gives their numbers here.
    pub fn insert_all(mut self: &mut Self, other: &Self) -> Vec<u32> {
        const AT_ONCE: usize = 64;
        let (mut batch, mut numbers) = (Batch::default(), Vec::with_capacity(other.len()));
        for first in (0..other.len()).step_by(AT_ONCE) {
            batch.clear();
            for number in first..other.len().min(first + AT_ONCE) {
                Numbering::add(&self, &mut batch, other.get(number));
            }
            Numbering::number(&mut self, &batch, &mut numbers);
        }
        numbers
    }

    pub fn get(&self, number: usize) -> &str {
        self.strings.get(number)
    }
}

impl Numbering for &Terms {
    #[inline]
    fn add(&self, batch: &mut Batch, term: &str) {
        let key = fingerprint(term);
        self.numbers.prefetch(key);
        batch.keys.push(key);
    }

    #[inline]
    fn number(&mut self, batch: &Batch, numbers: &mut Vec<u32>) {
        let mut length = numbers.len();
        numbers.resize(length + batch.keys.len(), ABSENT);
        for &key in &batch.keys {
            let number = self.numbers.get(key);
            numbers[length] = number;
            length += usize::from(number != ABSENT);
        }
        numbers.truncate(length);
    }
}

impl Numbering for &mut Terms {
    #[inline]
    fn add(&self, batch: &mut Batch, term: &str) {
        (&**self).add(batch, term);
        batch.spellings.push(term);
    }

    #[inline]
    fn number(&mut self, batch: &Batch, numbers: &mut Vec<u32>) {
        let Terms { numbers: known, strings } = self;
        numbers.extend(batch.keys.iter().enumerate().map(|(position, &key)| {
            known.get_or_insert(key, || strings.push(batch.spellings.get(position)))
        }));
    }
}
