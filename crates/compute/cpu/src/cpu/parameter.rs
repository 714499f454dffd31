//! A tensor, laid out for the products that read it.

use std::ops::Range;

use rayon::prelude::*;

use super::Cpu;
use super::line::{LANES, Line, flat, lines_for, sum_of_squares, zeros};
use super::pack::Format;
#[cfg(target_arch = "aarch64")]
use super::product::arm;
use super::product::{Left, Panel, Sums, multiply};
use crate::{Mode, Role, Slot, Tensor};

/// Where a tensor's numbers lie.
///
/// A matrix `[outputs, inputs]` is cut into strips of sixteen outputs, with a line for each input.
/// The strips of all gates for the same sixteen units are adjacent, so that one panel gives a cell
/// all it needs. A vector is a single strip of its numbers in order. Padding is zero.
#[derive(Clone, Copy)]
pub struct Shape {
    role: Role,
    gates: usize,
    /// Outputs of one gate.
    units: usize,
    pub inputs: usize,
}

impl Shape {
    fn of(tensor: &Tensor) -> Self {
        let gates = match tensor.role {
            Role::InputGates(gates) | Role::StateGates(gates) => gates,
            Role::Weights | Role::Vector | Role::Statistic => 1,
        };
        Self { role: tensor.role, gates, units: tensor.rows / gates, inputs: tensor.columns }
    }

    fn is_vector(self) -> bool {
        matches!(self.role, Role::Vector | Role::Statistic)
    }

    pub fn strips(self) -> usize {
        self.gates * lines_for(self.units)
    }

    /// Lines in a strip of f32.
    pub fn height(self) -> usize {
        lines_for(self.inputs) * if self.is_vector() { 1 } else { LANES }
    }

    /// The tensor's rows that lie in a strip's lanes.
    fn rows_in(self, strip: usize) -> Range<usize> {
        let (first_unit, gate) = (strip / self.gates * LANES, strip % self.gates);
        gate * self.units + first_unit..gate * self.units + self.units.min(first_unit + LANES)
    }

    fn fill_strip(self, strip: usize, values: &[f32], lines: &mut [Line]) {
        if self.is_vector() {
            for (line, values) in lines.iter_mut().zip(values.chunks(LANES)) {
                *line = Line::load(values);
            }
            return;
        }
        for (lane, row) in self.rows_in(strip).enumerate() {
            for (line, &value) in lines.iter_mut().zip(&values[row * self.inputs..][..self.inputs])
            {
                line.0[lane] = value;
            }
        }
    }

    fn row_major(self, lines: &[Line]) -> Vec<f32> {
        if self.is_vector() {
            return flat(lines)[..self.inputs].to_vec();
        }
        let mut values = vec![0.0; self.gates * self.units * self.inputs];
        for (strip, lines) in lines.chunks(self.height()).enumerate() {
            for (lane, row) in self.rows_in(strip).enumerate() {
                let row = &mut values[row * self.inputs..][..self.inputs];
                row.iter_mut().zip(lines).for_each(|(value, line)| *value = line.0[lane]);
            }
        }
        values
    }
}

pub struct Parameter {
    pub(super) shape: Shape,
    pub(super) format: Format,
    /// In f32. Empty where only `packed` is read.
    pub(super) values: Vec<Line>,
    /// In `format`. Empty where that is f32.
    pub(super) packed: Vec<Line>,
    /// `packed` again. Empty unless that is int8.
    #[cfg(target_arch = "aarch64")]
    for_library: Vec<arm::Strip>,
    /// This and the rest are empty unless the tensor is being trained.
    pub(super) gradient: Vec<Line>,
    /// Each strip's sum of squared gradients, taken while the strip is still in the cache.
    pub(super) squares: Vec<f32>,
    pub(super) first_moment: Vec<Line>,
    pub(super) second_moment: Vec<Line>,
}

impl Parameter {
    pub(super) fn new(cpu: Cpu, tensor: &Tensor, mode: Mode) -> Self {
        let (shape, format) = (Shape::of(tensor), cpu.format(tensor.role, mode));
        let trained = mode == Mode::Training && tensor.role != Role::Statistic;
        let strips = |wanted: bool, lines| zeros(if wanted { shape.strips() * lines } else { 0 });
        let mut parameter = Self {
            shape,
            format,
            values: strips(trained || format == Format::F32, shape.height()),
            packed: strips(format != Format::F32, format.strip_lines(shape.height())),
            #[cfg(target_arch = "aarch64")]
            for_library: Vec::new(),
            gradient: strips(trained, shape.height()),
            squares: vec![0.0; if trained { shape.strips() } else { 0 }],
            first_moment: strips(trained, shape.height()),
            second_moment: strips(trained, shape.height()),
        };
        parameter.write(cpu, Slot::Value, &tensor.values);
        parameter
    }

    pub(super) fn read(&self, slot: Slot) -> Vec<f32> {
        self.shape.row_major(match slot {
            Slot::Value => &self.values,
            Slot::Gradient => &self.gradient,
            Slot::FirstMoment => &self.first_moment,
            Slot::SecondMoment => &self.second_moment,
        })
    }

    pub(super) fn write(&mut self, cpu: Cpu, slot: Slot, values: &[f32]) {
        let (shape, format, height) = (self.shape, self.format, self.shape.height());
        assert_eq!(values.len(), shape.gates * shape.units * shape.inputs);
        let lines = match slot {
            Slot::Value => &mut self.values,
            Slot::Gradient => &mut self.gradient,
            Slot::FirstMoment => &mut self.first_moment,
            Slot::SecondMoment => &mut self.second_moment,
        };
        let strips = lines.par_chunks_mut(height).enumerate();
        strips.for_each(|(strip, lines)| shape.fill_strip(strip, values, lines));
        if slot == Slot::Gradient {
            self.squares = self.gradient.chunks(height).map(sum_of_squares).collect();
        }
        if slot == Slot::Value {
            let strips = self.packed.par_chunks_mut(format.strip_lines(height)).enumerate();
            strips.for_each(|(strip, packed)| {
                let mut lines = vec![Line::ZERO; height];
                shape.fill_strip(strip, values, &mut lines);
                cpu.vectorised(
                    #[inline(always)]
                    || format.pack_strip(height, |input| lines[input], packed),
                );
            });
            #[cfg(target_arch = "aarch64")]
            if format.is_int8() {
                let strips = self.packed.par_chunks(format.strip_lines(height));
                let depth = format.words(shape.inputs);
                self.for_library = strips.map(|lines| arm::Strip::new(&lines[..depth])).collect();
            }
        }
    }

    /// Multiplies `left` by some of its strips.
    #[inline]
    pub(super) fn multiply(&self, cpu: Cpu, left: Left, strips: Range<usize>, sums: Sums) {
        let panel = self.panel(strips.start, strips.len());
        #[cfg(target_arch = "aarch64")]
        if self.format.is_int8() {
            return arm::multiply(left, panel, &self.for_library[strips], sums);
        }
        multiply(cpu, left, panel, sums);
    }

    /// A vector's numbers.
    pub(super) fn vector(&self) -> &[f32] {
        &flat(&self.values)[..self.shape.inputs]
    }

    pub(super) fn panel(&self, first_strip: usize, strips: usize) -> Panel<'_> {
        let lines = if self.format == Format::F32 { &self.values } else { &self.packed };
        let stride = self.format.strip_lines(self.shape.height());
        let depth = self.format.words(self.shape.inputs);
        Panel { format: self.format, lines: &lines[first_strip * stride..], strips, stride, depth }
    }
}
