//! The batch on the card: one buffer, so that a step costs one copy.

use std::sync::Arc;

use bronca_compute::{Capacity, PackedBatch};

use crate::CudaError;
use crate::card::Card;
use crate::launch::Argument;
use crate::memory::{Buffer, Pointer};

// Where things lie, in 32-bit words. The arrays follow, as `Layout` says.
const TEXT_COUNT: usize = 0;
const TOKEN_COUNT: usize = 1;
const STEP: usize = 2;
const LENGTHS: usize = 6;
const WORDS_PER_TOKEN: usize = 3;

struct Layout {
    targets: usize,
    starts: usize,
    tokens: usize,
}

impl Layout {
    fn new(capacity: Capacity) -> Self {
        let targets = LENGTHS + capacity.texts;
        let starts = targets + capacity.texts * capacity.targets;
        Self { targets, starts, tokens: starts + capacity.length + 2 }
    }
}

/// A kernel's `Batch`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct BatchView {
    text_count: Pointer<u32>,
    step: Pointer<u32>,
    lengths: Pointer<u32>,
    targets: Pointer<u32>,
    starts: Pointer<u32>,
    tokens: Pointer<u32>,
}

impl Argument for BatchView {}

/// The rows that a layer works on: how many there can be, and where the card finds how many are.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub most: usize,
    pub count: Pointer<u32>,
}

pub struct Batch {
    words: Buffer<u32>,
    capacity: Capacity,
}

impl Batch {
    pub(crate) fn new(card: &Arc<Card>, capacity: Capacity) -> Result<Self, CudaError> {
        let length = Layout::new(capacity).tokens + WORDS_PER_TOKEN * capacity.tokens();
        Ok(Self { words: Buffer::zeroed(card, length)?, capacity })
    }

    pub(crate) fn upload(&mut self, packed: &PackedBatch) -> Result<(), CudaError> {
        let Capacity { texts, length, targets } = self.capacity;
        assert!(packed.texts() <= texts && packed.positions() <= length, "the batch is too large");
        assert!(packed.targets().len() <= texts * targets, "the batch has too many targets");
        let (layout, step) = (Layout::new(self.capacity), packed.step());
        let token_count = packed.tokens().len() as u32;

        let mut words = vec![packed.texts() as u32, token_count, step.noise];
        let rates = [step.step_size, step.variance_correction, step.statistics_rate];
        words.extend(rates.map(f32::to_bits));
        words.extend(packed.lengths());
        words.resize(layout.targets, 0);
        words.extend(packed.targets().iter().map(|target| target.to_bits()));
        words.resize(layout.starts, 0);
        words.extend(packed.starts());
        words.resize(layout.tokens, token_count);
        for token in packed.tokens() {
            words.extend([token.first, token.second, token.weight.to_bits()]);
        }
        self.words.write(0, &words)
    }

    pub(crate) fn capacity(&self) -> Capacity {
        self.capacity
    }

    pub(crate) fn view(&self) -> BatchView {
        let layout = Layout::new(self.capacity);
        BatchView {
            text_count: self.words.at(TEXT_COUNT, 1),
            step: self.words.at(STEP, LENGTHS - STEP),
            lengths: self.words.at(LENGTHS, self.capacity.texts),
            targets: self.words.at(layout.targets, layout.starts - layout.targets),
            starts: self.words.at(layout.starts, self.capacity.length + 2),
            tokens: self.words.at(layout.tokens, WORDS_PER_TOKEN * self.capacity.tokens()),
        }
    }

    pub(crate) fn texts(&self) -> Rows {
        Rows { most: self.capacity.texts, count: self.words.at(TEXT_COUNT, 1) }
    }

    pub(crate) fn tokens(&self) -> Rows {
        Rows { most: self.capacity.tokens(), count: self.words.at(TOKEN_COUNT, 1) }
    }
}
