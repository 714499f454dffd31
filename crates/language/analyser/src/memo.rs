//! A bounded table that remembers a pure function of short strings, shared by all threads.
//!
//! A slot is written once and never evicted. So reading takes no lock, and values can be lent for
//! as long as the table lives. Frequent words arrive early and get the slots.

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::sync::{LazyLock, OnceLock};

use prefetch_index::prefetch_index;

const SLOT_BITS: u32 = 17;
const SLOTS: usize = 1 << SLOT_BITS;
const PROBES: usize = 8;
/// How many texts have their slots fetched together.
const BATCH: usize = 32;

/// A text's length, with overlapping pieces that between them hold all its bytes.
#[derive(Clone, Copy)]
struct Key([u64; 3]);

impl Key {
    /// Stands for a text that is empty or over 23 bytes long, and so has no key.
    const NONE: Self = Self([0; 3]);

    #[inline(always)]
    fn of(text: &[u8]) -> Self {
        let length = text.len();
        let four = |bytes: &[u8], start: usize| {
            let piece = bytes[start..start + 4].try_into().expect("the range has four bytes");
            u64::from(u32::from_le_bytes(piece))
        };
        let eight = |start: usize| four(text, start) | four(text, start + 4) << 32;
        let [head, middle, tail] = match length {
            // Word lengths are too irregular for a branch, so short texts read padding instead.
            1..=16 => {
                let wide = select_unpredictable(length >= 4, text, &[0; 4]);
                let last = wide.len() - 4;
                let [a, b, c, d] = [0, 4, 8, 12].map(|start| four(wide, last.min(start)));
                let narrow = u32::from_le_bytes([text[0], text[length / 2], text[length - 1], 0]);
                [a | b << 32, c | d << 32, narrow.into()]
            }
            17..24 => [eight(0), eight(8), eight(length - 8) >> 8],
            _ => return Self::NONE,
        };
        Self([head, middle, tail << 8 | length as u64])
    }

    /// Compares in registers; `==` on the arrays would go through memory.
    #[inline]
    fn differences(self, other: Self) -> u64 {
        (self.0[0] ^ other.0[0]) | (self.0[1] ^ other.0[1]) | (self.0[2] ^ other.0[2])
    }

    #[inline]
    fn slot(self) -> usize {
        let [head, middle, tail] = self.0;
        let mixed = head.wrapping_mul(0x9E37_79B9_7F4A_7C15)
            ^ middle.wrapping_mul(0xC2B2_AE3D_27D4_EB4F)
            ^ tail.wrapping_mul(0x1656_67B1_9E37_79F9);
        (mixed >> (u64::BITS - SLOT_BITS)) as usize
    }
}

/// Aligned, so that a look-up reads one cache line.
#[repr(align(64))]
struct Slot<T>(OnceLock<(Key, T)>);

/// It takes no memory until it is first used.
pub(crate) struct Memo<T>(LazyLock<Box<[Slot<T>]>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(LazyLock::new(|| {
            std::iter::repeat_with(|| Slot(OnceLock::new())).take(SLOTS + PROBES).collect()
        }))
    }
}

impl<T: Clone> Memo<T> {
    /// Gives `emit` each text's value, in order.
    #[inline(always)]
    pub fn get_all<'a>(
        &'a self,
        texts: &[&str],
        compute: impl Fn(&str) -> T,
        mut emit: impl FnMut(Cow<'a, T>),
    ) {
        let (slots, mut keys) = (&**self.0, [(Key::NONE, 0); BATCH]);
        for batch in texts.chunks(BATCH) {
            for (text, place) in batch.iter().zip(&mut keys) {
                let key = Key::of(text.as_bytes());
                *place = (key, key.slot());
                // Rare words miss the processor's cache. Asked for together, their misses overlap.
                prefetch_index(slots, place.1);
            }
            for (text, &(key, slot)) in batch.iter().zip(&keys) {
                emit(match slots[slot].0.get() {
                    Some((held, value)) if held.differences(key) == 0 => Cow::Borrowed(value),
                    _ => self.probe(key, || compute(text)),
                });
            }
        }
    }

    #[cold]
    fn probe(&self, key: Key, compute: impl Fn() -> T) -> Cow<'_, T> {
        if key.differences(Key::NONE) != 0 {
            for Slot(slot) in &self.0[key.slot()..][..PROBES] {
                let (held, value) = slot.get_or_init(|| (key, compute()));
                if held.differences(key) == 0 {
                    return Cow::Borrowed(value);
                }
            }
        }
        Cow::Owned(compute())
    }
}
