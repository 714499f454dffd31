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
    let workspace = || vec![Line::ZERO; MOST_STRIPS * format.strip_lines(pass_rows)];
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
                    let (depth, stride) = (format.words(rows), format.strip_lines(rows));
                    for (strip, lines) in lines.chunks_mut(stride).take(strips).enumerate() {
                        let strip = task * group + strip;
                        format.pack_strip(rows, |row| slope(first + row, strip), lines);
                    }
                    let panel = Panel { format, lines, strips, stride, depth };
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
#[derive(Default)]
pub struct Transposed {
    format: Format,
    lines: Vec<Line>,
    /// The numbers in its depth.
    outputs: usize,
}

impl Transposed {
    pub fn refresh(&mut self, cpu: Cpu, weights: &Parameter) {
        (self.format, self.outputs) = (weights.format, weights.shape.strips() * LANES);
        let size = lines_for(weights.shape.inputs) * self.format.strip_lines(self.outputs);
        let lines = room(&mut self.lines, size);
        match self.format.is_integer() {
            true => Self::round_anew(cpu, weights, lines),
            false => Self::rearrange(cpu, weights, lines),
        }
    }

    /// Integers have a scale for each column, so they cannot simply change places.
    fn round_anew(cpu: Cpu, weights: &Parameter, lines: &mut [Line]) {
        let (format, outputs) = (weights.format, weights.shape.strips() * LANES);
        let strips = lines.par_chunks_mut(format.strip_lines(outputs)).enumerate();
        let workspace = || vec![Line::ZERO; outputs];
        strips.for_each_init(workspace, |exact, (strip, lines)| {
            cpu.vectorised(
                #[inline(always)]
                || {
                    let sources = weights.values.chunks(weights.shape.height());
                    for (from, to) in sources.zip(exact.chunks_mut(LANES)) {
                        transpose_square(Format::F32, &from[strip * LANES..], to);
                    }
                    format.pack_strip(outputs, |output| exact[output], lines);
                },
            );
        });
    }

    fn rearrange(cpu: Cpu, weights: &Parameter, lines: &mut [Line]) {
        const GROUP: usize = 4;
        let (format, source) = (weights.format, weights.panel(0, 1));
        let square = format.words(LANES);
        let depth = weights.shape.strips() * square;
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
        let Self { format, outputs, .. } = *self;
        let (stride, depth) = (format.strip_lines(outputs), format.words(outputs));
        Panel { format, lines: &self.lines[first_strip * stride..], strips, stride, depth }
    }
}
