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
    is_spelt: bool,
    spellings: Strings,
}

impl Batch {
    #[inline(always)]
    pub fn add(&mut self, term: &str) {
        self.keys.push(fingerprint(term));
        if self.is_spelt {
            self.spellings.push(term);
        }
    }

    pub fn restart<N: Numbering>(&mut self) {
        self.is_spelt = N::LEARNS;
        self.keys.clear();
        self.spellings.text.clear();
        self.spellings.ends.clear();
    }
}

/// Gives terms their numbers. `&Terms` skips unknown terms, and `&mut Terms` learns them.
pub(crate) trait Numbering {
    /// Only a vocabulary that is still growing needs the terms themselves.
    const LEARNS: bool;

    /// Appends the numbers of the batch's terms, in order.
    fn number(&mut self, batch: &Batch, numbers: &mut Vec<u32>);
}

/// Distinct strings, numbered in the order in which they came.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    numbers: FingerprintMap,
    keys: Vec<u64>,
    /// Empty for a term that is known only by its fingerprint.
    strings: Strings,
}

impl PartialEq for Terms {
    fn eq(&self, other: &Self) -> bool {
        self.keys == other.keys && self.strings == other.strings
    }
}

impl Terms {
    pub fn with_capacity(terms: usize) -> Self {
        Self { numbers: FingerprintMap::with_capacity(terms), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The term's number, which is a new one if it was not there.
    pub fn insert(&mut self, term: &str) -> u32 {
        self.insert_as(fingerprint(term), term)
    }

    /// The same for the term with this fingerprint. An empty `spelling` keeps it unreadable.
    #[inline]
    pub fn insert_as(&mut self, key: u64, spelling: &str) -> u32 {
        self.numbers.get_or_insert(key, || {
            self.keys.push(key);
            self.strings.push(spelling)
        })
    }

    pub fn key(&self, number: usize) -> u64 {
        self.keys[number]
    }

    /// Inserts the other's terms in order, and gives their numbers here.
    pub fn insert_all(&mut self, other: &Self) -> Vec<u32> {
        const AHEAD: usize = 32;
        let insert = |(number, &key): (usize, &u64)| {
            other.keys.get(number + AHEAD).into_iter().for_each(|&key| self.numbers.prefetch(key));
            self.insert_as(key, other.get(number))
        };
        other.keys.iter().enumerate().map(insert).collect()
    }

    pub fn get(&self, number: usize) -> &str {
        self.strings.get(number)
    }
}

impl Numbering for &Terms {
    const LEARNS: bool = false;

    #[inline]
    fn number(&mut self, batch: &Batch, numbers: &mut Vec<u32>) {
        batch.keys.iter().for_each(|&key| self.numbers.prefetch(key));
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
    const LEARNS: bool = true;

    #[inline]
    fn number(&mut self, batch: &Batch, numbers: &mut Vec<u32>) {
        batch.keys.iter().for_each(|&key| self.numbers.prefetch(key));
        let insert = |(position, &key)| self.insert_as(key, batch.spellings.get(position));
        numbers.extend(batch.keys.iter().enumerate().map(insert));
    }
}
