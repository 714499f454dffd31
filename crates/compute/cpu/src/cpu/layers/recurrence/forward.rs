use rayon::prelude::*;

use super::cell::{RUN, Tile};
use super::sweep::{Block, Sweep, Visit};
use crate::cpu::Cpu;
use crate::cpu::line::{LANES, Line};
use crate::cpu::pack::PackedRows;
use crate::cpu::parameter::Parameter;
use crate::cpu::product::{Sums, even_runs};
use crate::{Cell, Mode, PackedBatch};

impl Sweep {
    pub fn forward(&mut self, batch: &PackedBatch, tensors: &[Parameter], inputs: &PackedRows) {
        self.begin(batch, tensors);
        let (cpu, cell, mode, blocks) = (self.cpu, self.cell, self.mode, self.blocks());
        let input_weights = &tensors[self.tensors.input_weights];
        let state_weights = &tensors[self.tensors.state_weights];
        for visit in &self.visits(batch) {
            let gather = |text, lines: &mut [Line]| {
                for (block, line) in lines.iter_mut().enumerate() {
                    *line = *self.store.state(block, visit.earlier.start + text);
                }
            };
            self.handed.pack(cpu, state_weights.format, (visit.earlier.len(), blocks), gather);

            let states = &self.handed;
            let task =
                Share { cpu, cell, mode, visit, inputs, states, input_weights, state_weights };
            let (layout, lines) = self.store.split();
            let blocks = lines.par_chunks_mut(layout.block_lines()).enumerate();
            blocks.for_each(|(index, lines)| {
                Tile::with(|tile| {
                    cpu.vectorised(
                        #[inline(always)]
                        || task.run(index, layout.block(lines), tile),
                    )
                });
            });
        }
    }

    fn begin(&mut self, batch: &PackedBatch, tensors: &[Parameter]) {
        self.store.arrange(self.blocks(), batch, self.mode);
        let biases = [self.tensors.input_bias, self.tensors.state_bias];
        for (index, block) in self.store.blocks_mut().enumerate() {
            block.memory.fill(Line::ZERO);
            for (bias, lines) in biases.into_iter().zip(block.biases.chunks_mut(4)) {
                for (gate, line) in tensors[bias].vector().chunks(self.units).zip(lines) {
                    *line = Line::load(&gate[index * LANES..]);
                }
            }
        }
    }
}

struct Share<'a> {
    cpu: Cpu,
    cell: Cell,
    mode: Mode,
    visit: &'a Visit,
    inputs: &'a PackedRows,
    states: &'a PackedRows,
    input_weights: &'a Parameter,
    state_weights: &'a Parameter,
}

impl Share<'_> {
    #[inline(always)]
    fn run(&self, index: usize, block: Block, tile: &mut Tile) {
        let (gates, tokens) = (self.cell.gates(), block.states.len());
        let strips = || index * gates..(index + 1) * gates;
        for (text, count) in even_runs(self.visit.rows.len(), RUN) {
            let row = self.visit.rows.start + text;
            for gate in 0..gates {
                tile.gates[gate * RUN..][..count].fill(block.biases[gate]);
                tile.from_state[gate * RUN..][..count].fill(block.biases[4 + gate]);
            }
            let sums = Sums { lines: &mut tile.gates, stride: RUN, add: true };
            self.input_weights.multiply(self.cpu, self.inputs.rows(row, count), strips(), sums);
            if text < self.states.count() {
                let states = self.states.rows(text, count.min(self.states.count() - text));
                let sums = Sums { lines: &mut tile.from_state, stride: RUN, add: true };
                self.state_weights.multiply(self.cpu, states, strips(), sums);
            }

            let memory = &mut block.memory[text..][..count];
            tile.before[..count].copy_from_slice(memory);
            tile.forward(self.cell, count);
            memory.copy_from_slice(&tile.memory[..count]);
            block.states[row..][..count].copy_from_slice(&tile.state[..count]);
            if self.mode == Mode::Training {
                let planes = tile.gates.chunks(RUN).chain([&tile.before[..]]);
                for (kept, plane) in block.kept.chunks_mut(tokens).zip(planes) {
                    kept[row..][..count].copy_from_slice(&plane[..count]);
                }
            }
        }
    }
}
