//! Remembers the latest answers to a slow question about words, for all threads and with no lock.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::quality::RandomState;

const SLOTS: usize = 1 << 14;

pub(super) struct RecentAnswers {
    hasher: RandomState,
    /// Each holds a word's hash, with the answer as its lowest bit.
    slots: Box<[AtomicU64]>,
}

impl Default for RecentAnswers {
    fn default() -> Self {
        let slots = std::iter::repeat_with(AtomicU64::default).take(SLOTS).collect();
        Self { hasher: RandomState::default(), slots }
    }
}

impl RecentAnswers {
    pub fn get_or(&self, word: &str, ask: impl FnOnce() -> bool) -> bool {
        let hash = self.hasher.hash_one(word);
        let slot = &self.slots[(hash >> 1) as usize % SLOTS];
        let held = slot.load(Relaxed);
        if held >> 1 == hash >> 1 {
            return held & 1 == 1;
        }
        let answer = ask();
        slot.store(hash & !1 | u64::from(answer), Relaxed);
        answer
    }
}
