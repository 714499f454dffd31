//! One direction of a recurrence, and what it remembers of a batch.

use std::ops::Range;

use super::cell::KEPT;
use crate::cpu::Cpu;
use crate::cpu::gradient::Transposed;
use crate::cpu::line::{Line, lines_for, room};
use crate::cpu::pack::{PackedColumns, PackedRows};
use crate::{Cell, Direction, Mode, PackedBatch, Recurrence};

pub struct Sweep {
    pub cpu: Cpu,
    pub cell: Cell,
    pub units: usize,
    /// 0 reads texts from their first token, and 1 from their last.
    pub direction: usize,
    pub tensors: Direction,
    pub mode: Mode,
    pub store: Store,
    /// What one position hands the next: the state going forward, the gradient of `u` going back.
    pub handed: PackedRows,
    pub earlier_states: PackedColumns,
    pub transposed: Transposed,
}

/// The work at one position.
pub struct Visit {
    pub rows: Range<usize>,
    /// The rows that the leading texts had one visit earlier. The other texts start here.
    pub earlier: Range<usize>,
}

impl Sweep {
    pub fn new(cpu: Cpu, spec: &Recurrence, direction: usize, mode: Mode) -> Self {
        let (store, handed, earlier_states) = Default::default();
        let (cell, units, tensors) = (spec.cell, spec.units, spec.directions[direction]);
        let transposed = Transposed::default();
        Self {
            cpu,
            cell,
            units,
            direction,
            tensors,
            mode,
            store,
            handed,
            earlier_states,
            transposed,
        }
    }

    pub fn blocks(&self) -> usize {
        lines_for(self.units)
    }

    /// The positions in this direction's order.
    pub fn visits(&self, batch: &PackedBatch) -> Vec<Visit> {
        let mut earlier = 0..0;
        let visit = |index| {
            let position = if self.direction == 0 { index } else { batch.positions() - 1 - index };
            let rows = batch.rows_at(position);
            let all = std::mem::replace(&mut earlier, rows.clone());
            Visit { earlier: all.start..all.start + all.len().min(rows.len()), rows }
        };
        (0..batch.positions()).map(visit).collect()
    }
}

/// Every block's lines, one block after another, so that a task owns one stretch.
#[derive(Default)]
pub struct Store {
    lines: Vec<Line>,
    blocks: usize,
    layout: Layout,
}

#[derive(Clone, Copy, Default)]
pub struct Layout {
    tokens: usize,
    texts: usize,
    kept_planes: usize,
}

pub struct Block<'a> {
    /// `h'` of each token.
    pub states: &'a mut [Line],
    /// In training, [`KEPT`] planes of a line for each token.
    pub kept: &'a mut [Line],
    /// Each text's memory going forward, and its gradient going back.
    pub memory: &'a mut [Line],
    /// Going forward the four of `b` and of `d`. Going back the sums of the gates' planes.
    pub biases: &'a mut [Line],
}

impl Layout {
    const BIASES: usize = 8;

    pub fn block_lines(self) -> usize {
        // An odd count spreads the same row of all blocks over the cache's sets.
        ((1 + self.kept_planes) * self.tokens + self.texts + Self::BIASES) | 1
    }

    #[inline(always)]
    pub fn block(self, lines: &mut [Line]) -> Block<'_> {
        let (states, rest) = lines.split_at_mut(self.tokens);
        let (kept, rest) = rest.split_at_mut(self.kept_planes * self.tokens);
        let (memory, biases) = rest.split_at_mut(self.texts);
        Block { states, kept, memory, biases }
    }
}

impl Store {
    pub fn arrange(&mut self, blocks: usize, batch: &PackedBatch, mode: Mode) {
        let kept_planes = if mode == Mode::Training { KEPT } else { 0 };
        self.layout = Layout { tokens: batch.tokens().len(), texts: batch.texts(), kept_planes };
        self.blocks = blocks;
        room(&mut self.lines, blocks * self.layout.block_lines());
    }

    pub fn split(&mut self) -> (Layout, &mut [Line]) {
        (self.layout, &mut self.lines[..self.blocks * self.layout.block_lines()])
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = Block<'_>> {
        let (layout, lines) = self.split();
        lines.chunks_mut(layout.block_lines()).map(move |lines| layout.block(lines))
    }

    #[inline(always)]
    pub fn state(&self, block: usize, row: usize) -> &Line {
        &self.lines[block * self.layout.block_lines() + row]
    }

    /// For each strip of a matrix of gates, the kept plane that `plane(gate)` names.
    pub fn kept_planes(&self, gates: usize, plane: impl Fn(usize) -> usize) -> Vec<&[Line]> {
        let tokens = self.layout.tokens;
        let mut planes = Vec::with_capacity(self.blocks * gates);
        for block in self.lines.chunks(self.layout.block_lines()).take(self.blocks) {
            planes.extend((0..gates).map(|gate| &block[(1 + plane(gate)) * tokens..][..tokens]));
        }
        planes
    }
}
