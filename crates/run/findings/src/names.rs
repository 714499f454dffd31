use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

/// Numbers the names of accounts, which are the same in any case and with or without their `@`.
#[derive(Default)]
pub struct Names {
    /// By hash, so that each name is held once.
    numbers: HashMap<u64, u32>,
    /// As first written.
    spellings: Vec<Box<str>>,
}

impl Names {
    pub fn number(&mut self, name: &str) -> u32 {
        *self.numbers.entry(key(name)).or_insert_with(|| {
            self.spellings.push(name.into());
            self.spellings.len() as u32 - 1
        })
    }

    pub fn name(&self, number: u32) -> &str {
        &self.spellings[number as usize]
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = &str> {
        self.spellings.iter().map(AsRef::as_ref)
    }
}

fn key(name: &str) -> u64 {
    xxh3_64(name.trim_start_matches('@').to_lowercase().as_bytes())
}
