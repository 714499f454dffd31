//! A hash table made for looking up many keys at a time.
//!
//! A general table waits for memory once for each key, and mispredicts whether the key is there.
//! This one first asks for the buckets of a whole batch, so that the waits overlap, and then
//! searches each bucket without a branch.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use xxhash_rust::xxh3::xxh3_64;

/// A string's identity. Among ten million terms, two share one with a chance of 3 in a million.
///
/// Models hold these in place of rare terms, so a change here is a change of format.
#[inline(always)]
pub(crate) fn fingerprint(text: &str) -> u64 {
    let (bytes, length) = (text.as_bytes(), text.len());
    if !(1..=16).contains(&length) {
        return xxh3_64(bytes);
    }
    // xxh3 branches on the length, which among words is as good as random. These reads overlap so
    // as to cover any length from 4 to 16, and `ends` covers the shorter ones.
    let padded = select_unpredictable(length >= 4, bytes, &[0; 4]);
    let (last, step) = (padded.len() - 4, padded.len() / 8 * 4);
    let read = |at: usize| {
        u64::from(u32::from_le_bytes(*padded[at..].first_chunk().expect("four bytes are left")))
    };
    let (front, back) = (read(0) << 32 | read(step), read(last) << 32 | read(last - step));
    let ends = u32::from_le_bytes([bytes[0], bytes[length / 2], bytes[length - 1], length as u8]);
    mix(mix(front ^ SALTS[0], back ^ SALTS[1]) ^ SALTS[2], u64::from(ends) ^ SALTS[3])
}

/// Each holds a byte that UTF-8 never does, so no text turns a factor into 0.
const SALTS: [u64; 4] =
    [0x2d35_8dcc_faa6_78a5, 0x8bb8_4bf9_962e_acc9, 0x4b33_a6fe_d433_d4a3, 0x4d5a_fda5_1de1_aa47];

#[inline]
fn mix(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

/// What a look-up gives for a key that is not there.
pub(crate) const ABSENT: u32 = u32::MAX;

const BUCKET_SIZE: usize = 5;
/// At this many keys a bucket, one bucket in twenty is full.
const MOST_LOAD: usize = 2;

/// Maps fingerprints to numbers. A key lies in its own bucket, or the next one that had room.
#[derive(Clone, Debug)]
pub(crate) struct FingerprintMap {
    buckets: Vec<Bucket>,
    len: usize,
}

/// One cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Bucket {
    keys: [u64; BUCKET_SIZE],
    numbers: [u32; BUCKET_SIZE],
    filled: u32,
}

impl Bucket {
    const EMPTY: Self = Self { keys: [0; BUCKET_SIZE], numbers: [ABSENT; BUCKET_SIZE], filled: 0 };

    #[inline]
    fn get(&self, key: u64) -> u32 {
        let mut found = ABSENT;
        // Backwards, so that a key of 0 is not hidden by a vacant slot.
        for slot in (0..BUCKET_SIZE).rev() {
            found = select_unpredictable(self.keys[slot] == key, self.numbers[slot], found);
        }
        found
    }
}

impl Default for FingerprintMap {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl FingerprintMap {
    pub fn with_capacity(keys: usize) -> Self {
        Self { buckets: vec![Bucket::EMPTY; keys / MOST_LOAD + 1], len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Starts to bring the key's bucket into the processor's cache.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch_index(&self.buckets, self.home(key));
    }

    /// The key's number, or `ABSENT`.
    #[inline]
    pub fn get(&self, key: u64) -> u32 {
        self.search(key).0
    }

    /// The key's number; `new` gives it if the key was not there.
    #[inline]
    pub fn get_or_insert(&mut self, key: u64, new: impl FnOnce() -> u32) -> u32 {
        let (mut number, position) = self.search(key);
        if number == ABSENT {
            number = new();
            let bucket = &mut self.buckets[position];
            bucket.keys[bucket.filled as usize] = key;
            bucket.numbers[bucket.filled as usize] = number;
            bucket.filled += 1;
            self.len += 1;
            if self.len > MOST_LOAD * self.buckets.len() {
                self.grow();
            }
        }
        number
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    /// The key's number or `ABSENT`, and the bucket where the key is or belongs.
    #[inline(always)]
    fn search(&self, key: u64) -> (u32, usize) {
        let mut position = self.home(key);
        loop {
            let bucket = &self.buckets[position];
            let number = bucket.get(key);
            if (bucket.filled as usize) < BUCKET_SIZE || number != ABSENT {
                return (number, position);
            }
            position = (position + 1) % self.buckets.len();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let mut larger = Self::with_capacity(3 * self.len);
        for bucket in &self.buckets {
            for slot in 0..bucket.filled as usize {
                larger.get_or_insert(bucket.keys[slot], || bucket.numbers[slot]);
            }
        }
        *self = larger;
    }
}
