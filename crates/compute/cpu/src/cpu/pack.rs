//! Operands of products, packed into 32-bit words.
//!
//! A product sums over its *depth*. A word holds one, two or four neighbours along the depth. A
//! *strip* is sixteen columns of the right operand, with a line for each word of depth.

use rayon::prelude::*;

use super::Cpu;
use super::footer::Footer;
use super::int8::{self, Levels};
use super::int16;
use super::line::{LANES, Line, flat, flat_mut, lines_for, room};
use super::matrix::Rows;
use super::product::Left;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    F32,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    Bf16,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    Int16,
    Int8(Levels),
}

impl Format {
    /// How many words hold so many numbers.
    pub fn words(self, numbers: usize) -> usize {
        match self {
            Self::F32 => numbers,
            Self::Bf16 | Self::Int16 => numbers.div_ceil(2),
            // AVX2 takes two words at a time.
            Self::Int8(_) => numbers.div_ceil(4).next_multiple_of(2),
        }
    }

    pub fn is_int8(self) -> bool {
        matches!(self, Self::Int8(_))
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int16 | Self::Int8(_))
    }

    pub fn footer_lines(self) -> usize {
        if self.is_integer() { Footer::LINES } else { 0 }
    }

    /// How many lines a strip of this depth takes.
    pub fn strip_lines(self, depth: usize) -> usize {
        self.words(depth) + self.footer_lines()
    }

    /// Packs the strip whose `depth` rows `row` gives.
    #[inline(always)]
    pub fn pack_strip(self, depth: usize, row: impl Fn(usize) -> Line, strip: &mut [Line]) {
        let strip = &mut strip[..self.strip_lines(depth)];
        match self {
            Self::F32 => {
                for (index, line) in strip.iter_mut().enumerate() {
                    *line = row(index);
                }
            }
            Self::Bf16 => {
                for (word, line) in strip.iter_mut().enumerate() {
                    let second = if 2 * word + 1 < depth { row(2 * word + 1) } else { Line::ZERO };
                    *line = bf16_pairs(&row(2 * word), &second);
                }
            }
            Self::Int16 => int16::pack_strip(depth, row, strip),
            Self::Int8(levels) => int8::pack_strip(levels, depth, row, strip),
        }
    }
}

/// Rounds to the nearest bf16, ties to even. The result is in the upper half.
#[inline(always)]
fn round_to_bf16(value: f32) -> u32 {
    let bits = value.to_bits();
    bits.wrapping_add(0x7fff + ((bits >> 16) & 1))
}

#[inline(always)]
fn bf16_pairs(first: &Line, second: &Line) -> Line {
    // Without this the compiler vectorises the caller's loop across lines, with slow gathers.
    std::hint::black_box(());
    let mut words = [0_u32; LANES];
    for (lane, word) in words.iter_mut().enumerate() {
        *word = round_to_bf16(first.0[lane]) >> 16 | round_to_bf16(second.0[lane]) & 0xffff_0000;
    }
    bytemuck::cast(words)
}

/// Adding this to a small number leaves its nearest integer in the low bits.
pub const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// A left operand with each row's words side by side.
#[derive(Default)]
pub struct PackedRows {
    lines: Vec<Line>,
    scales: Vec<f32>,
    stride: usize,
    count: usize,
}

/// Fewer rows than this are not worth handing to another core.
const ROWS_A_TASK: usize = 16;

impl PackedRows {
    /// Packs `count` rows of `width` lines each, which `gather(row, lines)` fills.
    pub fn pack(
        &mut self,
        cpu: Cpu,
        format: Format,
        (count, width): (usize, usize),
        gather: impl Fn(usize, &mut [Line]) + Sync,
    ) {
        let stride = lines_for(format.words(width * LANES));
        (self.stride, self.count) = (stride, count);
        self.scales.resize(count, 1.0);
        let tasks = room(&mut self.lines, count * stride).par_chunks_mut(ROWS_A_TASK * stride);
        let tasks = tasks.zip(self.scales.par_chunks_mut(ROWS_A_TASK)).enumerate();
        tasks.for_each(|(task, (lines, scales))| {
            let mut values = vec![Line::ZERO; width];
            cpu.vectorised(
                #[inline(always)]
                || {
                    for (index, packed) in lines.chunks_mut(stride).enumerate() {
                        gather(task * ROWS_A_TASK + index, &mut values);
                        scales[index] = pack_row(format, flat(&values), packed);
                    }
                },
            );
        });
    }

    pub fn pack_matrix(&mut self, cpu: Cpu, format: Format, count: usize, matrix: &Rows) {
        let gather = |row, lines: &mut [Line]| lines.copy_from_slice(matrix.lines(row));
        self.pack(cpu, format, (count, matrix.width()), gather);
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn rows(&self, first: usize, count: usize) -> Left<'_> {
        Left {
            words: flat(&self.lines[first * self.stride..]),
            rows: count,
            row_stride: self.stride * LANES,
            depth_stride: 1,
            scales: &self.scales[first..first + count],
        }
    }
}

/// Returns the row's scale.
#[inline(always)]
fn pack_row(format: Format, values: &[f32], packed: &mut [Line]) -> f32 {
    match format {
        Format::F32 => flat_mut(packed).copy_from_slice(values),
        Format::Bf16 => {
            for (half, &value) in bytemuck::cast_slice_mut(packed).iter_mut().zip(values) {
                *half = (round_to_bf16(value) >> 16) as u16;
            }
        }
        Format::Int16 => return int16::pack_row(values, packed),
        Format::Int8(_) => return int8::pack_row(values, packed),
    }
    1.0
}

/// A matrix packed down its columns, as strips. Its transpose is the left operand of a gradient.
#[derive(Default)]
pub struct PackedColumns {
    format: Format,
    lines: Vec<Line>,
    stride: usize,
    rows: usize,
}

impl PackedColumns {
    /// Packs `rows` rows of `width` lines each, which `line(row, strip)` gives.
    pub fn pack(
        &mut self,
        cpu: Cpu,
        format: Format,
        (rows, width): (usize, usize),
        line: impl Fn(usize, usize) -> Line + Sync,
    ) {
        let stride = format.strip_lines(rows).max(1);
        (self.format, self.stride, self.rows) = (format, stride, rows);
        let strips = room(&mut self.lines, width * stride).par_chunks_mut(stride);
        strips.with_min_len(8).enumerate().for_each(|(strip, lines)| {
            cpu.vectorised(
                #[inline(always)]
                || format.pack_strip(rows, |row| line(row, strip), lines),
            );
        });
    }

    pub fn pack_matrix(&mut self, cpu: Cpu, format: Format, rows: usize, matrix: &Rows) {
        self.pack(cpu, format, (rows, matrix.width()), |row, strip| matrix.lines(row)[strip]);
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The first `columns` columns of one strip as rows, from word `first_word` of their depth.
    pub fn transposed(&self, strip: usize, columns: usize, first_word: usize) -> Left<'_> {
        let lines = &self.lines[strip * self.stride..][..self.stride];
        Left {
            words: flat(&lines[first_word..]),
            rows: columns,
            row_stride: 1,
            depth_stride: LANES,
            scales: if self.format.is_integer() {
                &Footer::of(lines).scales
            } else {
                &[1.0; LANES]
            },
        }
    }
}

/// Transposes sixteen packed rows of a strip, so that its columns become the depth.
#[inline(always)]
pub fn transpose_square(format: Format, square: &[Line], transposed: &mut [Line]) {
    match format {
        Format::F32 => {
            let (square, transposed) = (&square[..LANES], &mut transposed[..LANES]);
            for (column, line) in transposed.iter_mut().enumerate() {
                *line = Line(std::array::from_fn(|row| square[row].0[column]));
            }
        }
        Format::Bf16 => {
            // Two words make a 2 by 2 block, which is transposed by swapping its middle numbers.
            let square: &[[u64; 8]] = bytemuck::cast_slice(&square[..8]);
            for (column, line) in transposed[..8].iter_mut().enumerate() {
                let mut blocks: [u64; 8] = std::array::from_fn(|row| square[row][column]);
                for block in &mut blocks {
                    let difference = (*block ^ (*block >> 16)) & 0xffff_0000;
                    *block ^= difference | difference << 16;
                }
                *line = bytemuck::cast(blocks);
            }
        }
        Format::Int16 | Format::Int8(_) => unreachable!("the columns' scales would not follow"),
    }
}
