use rayon::prelude::*;

use super::cell::{RUN, Tile, state_plane};
use super::sweep::{Block, Layout, Sweep, Visit};
use crate::cpu::Cpu;
use crate::cpu::gradient::{Transposed, weight_gradient};
use crate::cpu::line::{LANES, Line};
use crate::cpu::matrix::Rows;
use crate::cpu::pack::PackedRows;
use crate::cpu::parameter::Parameter;
use crate::cpu::product::{Sums, even_runs, multiply};
use crate::{Cell, PackedBatch, Slot};

/// Blocks to a task. Here a block is one strip, and one is too few to keep the multipliers busy.
const GROUP: usize = 2;

impl Sweep {
    /// Replaces the kept gates of every token by their gradients.
    pub fn backward(&mut self, batch: &PackedBatch, state_weights: &Parameter, output: &Rows) {
        let (cpu, cell, format) = (self.cpu, self.cell, state_weights.format);
        self.transposed.refresh(cpu, state_weights);
        for block in self.store.blocks_mut() {
            block.memory.fill(Line::ZERO);
            block.biases.fill(Line::ZERO);
        }
        let visits = self.visits(batch);
        for (index, visit) in visits.iter().enumerate().rev() {
            let later = visits.get(index + 1);
            let (first, count) =
                later.map_or((0, 0), |later| (later.rows.start, later.earlier.len()));
            let planes = self.store.kept_planes(cell.gates(), |gate| state_plane(cell, gate));
            let gather = |text, lines: &mut [Line]| {
                for (line, plane) in lines.iter_mut().zip(&planes) {
                    *line = plane[first + text];
                }
            };
            self.handed.pack(cpu, format, (count, planes.len()), gather);

            let (layout, lines) = self.store.split();
            let (slopes, weights) = (&self.handed, &self.transposed);
            let columns = self.direction * self.units..(self.direction + 1) * self.units;
            let task = Share { cpu, cell, layout, visit, slopes, weights, output, columns };
            let groups = lines.par_chunks_mut(GROUP * layout.block_lines()).enumerate();
            groups.for_each(|(group, lines)| {
                Tile::with(|tile| {
                    cpu.vectorised(
                        #[inline(always)]
                        || task.run(group * GROUP, lines, tile),
                    )
                });
            });
        }
    }

    pub fn bias_gradients(&mut self, input_bias: &mut Parameter, state_bias: &mut Parameter) {
        let (cell, units) = (self.cell, self.units);
        let mut of_input = vec![0.0; cell.gates() * units];
        let mut of_state = of_input.clone();
        for (index, block) in self.store.blocks_mut().enumerate() {
            for gate in 0..cell.gates() {
                let place = gate * units + index * LANES..(gate + 1) * units;
                block.biases[gate].store(&mut of_input[place.clone()]);
                block.biases[state_plane(cell, gate)].store(&mut of_state[place]);
            }
        }
        input_bias.write(self.cpu, Slot::Gradient, &of_input);
        state_bias.write(self.cpu, Slot::Gradient, &of_state);
    }

    /// One product over all tokens but each text's first, whose earlier state is zero.
    pub fn state_weight_gradient(&mut self, batch: &PackedBatch, weights: &mut Parameter) {
        let (cell, store) = (self.cell, &self.store);
        let visits = self.visits(batch).into_iter();
        let (rows, earlier): (Vec<_>, Vec<_>) =
            visits.flat_map(|visit| visit.rows.zip(visit.earlier)).unzip();
        let size = (rows.len(), self.blocks());
        let state = |pair: usize, block| *store.state(block, earlier[pair]);
        self.earlier_states.pack(self.cpu, weights.format, size, state);
        let planes = store.kept_planes(cell.gates(), |gate| state_plane(cell, gate));
        let slope = |pair: usize, strip: usize| planes[strip][rows[pair]];
        weight_gradient(self.cpu, weights, cell.gates(), &self.earlier_states, slope);
    }
}

struct Share<'a> {
    cpu: Cpu,
    cell: Cell,
    layout: Layout,
    visit: &'a Visit,
    /// The gradient of `u` one visit later, for the texts that go on.
    slopes: &'a PackedRows,
    weights: &'a Transposed,
    /// The gradient of the layer's output, of which this direction has `columns`.
    output: &'a Rows,
    columns: std::ops::Range<usize>,
}

impl Share<'_> {
    #[inline(always)]
    fn run(&self, first_block: usize, lines: &mut [Line], tile: &mut Tile) {
        let block_lines = self.layout.block_lines();
        let panel = self.weights.panel(first_block, lines.len() / block_lines);
        for (text, count) in even_runs(self.visit.rows.len(), RUN) {
            let row = self.visit.rows.start + text;
            for index in 0..panel.strips {
                let start = self.columns.start + (first_block + index) * LANES;
                for (row, line) in (row..).zip(&mut tile.from_state[index * RUN..][..count]) {
                    *line = Line::load(&self.output.row(row)[start..self.columns.end]);
                }
            }
            if text < self.slopes.count() {
                let slopes = self.slopes.rows(text, count.min(self.slopes.count() - text));
                let sums = Sums { lines: &mut tile.from_state, stride: RUN, add: true };
                multiply(self.cpu, slopes, panel, sums);
            }
            for (index, lines) in lines.chunks_mut(block_lines).enumerate() {
                tile.state[..count].copy_from_slice(&tile.from_state[index * RUN..][..count]);
                self.through_gates(self.layout.block(lines), text, count, tile);
            }
        }
    }

    #[inline(always)]
    fn through_gates(&self, block: Block, text: usize, count: usize, tile: &mut Tile) {
        let (row, tokens) = (self.visit.rows.start + text, block.states.len());
        let planes = tile.gates.chunks_mut(RUN).chain([&mut tile.before[..]]);
        for (plane, kept) in planes.zip(block.kept.chunks(tokens)) {
            plane[..count].copy_from_slice(&kept[row..][..count]);
        }
        let memory = &mut block.memory[text..][..count];
        tile.memory[..count].copy_from_slice(memory);
        tile.backward(self.cell, count);
        memory.copy_from_slice(&tile.memory[..count]);

        let planes = tile.gates.chunks(RUN).zip(block.kept.chunks_mut(tokens));
        for ((plane, kept), total) in planes.zip(block.biases) {
            kept[row..][..count].copy_from_slice(&plane[..count]);
            let mut sum = *total;
            for line in &plane[..count] {
                sum.add(line);
            }
            *total = sum;
        }
    }
}
