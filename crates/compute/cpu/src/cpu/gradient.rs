//! The two products of a backward pass through `y = W x`.

use rayon::prelude::*;

use super::Cpu;
use super::line::{LANES, Line, lines_for, room, sum_of_squares};
use super::pack::{Format, PackedColumns, transpose_square};
use super::parameter::Parameter;
use super::product::{MOST_STRIPS, Panel, Sums, multiply};

/// Words of depth in one pass of [`weight_gradient`], so that its panel stays in the first cache.
const PASS_WORDS: usize = 128;

/// Sets the gradient of `W` to the sum over rows of `dy xᵀ`, with `group` strips to a task.
/// `slope(row, strip)` gives sixteen numbers of `dy`.
pub fn weight_gradient(
    cpu: Cpu,
    weights: &mut Parameter,
    group: usize,
    inputs: &PackedColumns,
    slope: impl Fn(usize, usize) -> Line + Sync,
) {
    let (shape, format, height) = (weights.shape, weights.format, weights.shape.height());
    let pass_rows = PASS_WORDS * LANES / format.words(LANES);
    let tasks = weights.gradient.par_chunks_mut(group * height);
    let tasks = tasks.zip(weights.squares.par_chunks_mut(group)).enumerate();
    let workspace = || vec![Line::ZERO; MOST_STRIPS * PASS_WORDS];
    tasks.for_each_init(workspace, |lines, (task, (gradient, squares))| {
        cpu.vectorised(
            #[inline(always)]
            || {
                let strips = squares.len();
                if inputs.rows() == 0 {
                    gradient.fill(Line::ZERO);
                }
                for first in (0..inputs.rows()).step_by(pass_rows) {
                    let rows = pass_rows.min(inputs.rows() - first);
                    let depth = format.words(rows);
                    for (strip, lines) in lines.chunks_mut(depth).take(strips).enumerate() {
                        let strip = task * group + strip;
                        format.pack_strip(rows, |row| slope(first + row, strip), lines);
                    }
                    let panel = Panel { format, lines, strips, stride: depth, depth };
                    for input in (0..shape.inputs).step_by(LANES) {
                        let columns = LANES.min(shape.inputs - input);
                        let left = inputs.transposed(input / LANES, columns, format.words(first));
                        let lines = &mut gradient[input..];
                        multiply(cpu, left, panel, Sums { lines, stride: height, add: first > 0 });
                    }
                }
                for (square, strip) in squares.iter_mut().zip(gradient.chunks(height)) {
                    *square = sum_of_squares(strip);
                }
            },
        );
    });
}

/// `Wᵀ` as strips of sixteen inputs, for `dx = Wᵀ dy`. Its depth runs over `W`'s strips in order.
///
/// Making it just before use leaves it in the cache, and spares the optimiser a second copy.
pub struct Transposed {
    format: Format,
    lines: Vec<Line>,
    depth: usize,
}

impl Transposed {
    pub fn new() -> Self {
        Self { format: Format::F32, lines: Vec::new(), depth: 0 }
    }

    pub fn refresh(&mut self, cpu: Cpu, weights: &Parameter) {
        const GROUP: usize = 4;
        let (format, source) = (weights.format, weights.panel(0, 1));
        let square = format.words(LANES);
        let depth = weights.shape.strips() * square;
        (self.format, self.depth) = (format, depth);
        let lines = room(&mut self.lines, lines_for(weights.shape.inputs) * depth);
        lines.par_chunks_mut(GROUP * depth).enumerate().for_each(|(task, lines)| {
            cpu.vectorised(
                #[inline(always)]
                || {
                    for (outputs, from) in source.lines.chunks(source.stride).enumerate() {
                        for (inputs, to) in lines.chunks_mut(depth).enumerate() {
                            let from = &from[(task * GROUP + inputs) * square..];
                            transpose_square(format, from, &mut to[outputs * square..]);
                        }
                    }
                },
            );
        });
    }

    pub fn panel(&self, first_strip: usize, strips: usize) -> Panel<'_> {
        let lines = &self.lines[first_strip * self.depth..];
        Panel { format: self.format, lines, strips, stride: self.depth, depth: self.depth }
    }
}
