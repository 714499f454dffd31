//! `context = dropout(softmax(Q Kᵀ / sqrt(d))) V` for each head and text, in f32.
//!
//! The weights are held with a row for each key and a lane for each query, so that the softmax
//! never sums across lanes. The backward pass computes them again.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use rayon::prelude::*;

use super::TransformerShape;
use super::mask::Mask;
use crate::cpu::Cpu;
use crate::cpu::layers::exp2;
use crate::cpu::line::{LANES, Line, flat, flat_mut, lines_for, room};
use crate::cpu::pack::{Format, transpose_square};
use crate::cpu::product::{Left, MOST_STRIPS, Panel, Sums, multiply};
use crate::cpu::strips::{Strips, lanewise, map_tasks, splat, sum_of};

pub struct Attention<'a> {
    pub cpu: Cpu,
    pub heads: usize,
    /// Each text's rows.
    pub texts: &'a [Range<usize>],
    pub mask: Mask,
}

impl Attention<'_> {
    /// `qkv` holds the queries, keys and values side by side.
    pub fn forward(&self, qkv: &Strips, context: &mut Strips) {
        let (rows, width) = (qkv.rows, qkv.width / 3);
        map_tasks(
            self.cpu,
            context.reshape(rows, width).par_chunks_mut(rows * width / self.heads),
            #[inline(always)]
            |number, context| {
                let mut head = Head::default();
                for text in self.texts {
                    self.weigh(qkv, number, text, &mut head);
                    let Head { values, weights, small, .. } = &mut head;
                    self.mask.at(number).apply(first_element(text), weights.lines_mut());
                    small.multiply(self.cpu, weights, Side::Transposed, values);
                    small.store(text, rows, context);
                }
            },
        );
    }

    pub fn backward(&self, qkv: &Strips, of_context: &Strips, of_qkv: &mut Strips) {
        let (cpu, rows, third) = (self.cpu, qkv.rows, of_context.lines().len());
        let (of_queries, rest) = of_qkv.shaped_like(qkv).lines_mut().split_at_mut(third);
        let (of_keys, of_values) = rest.split_at_mut(third);
        let [of_queries, of_keys, of_values] =
            [of_queries, of_keys, of_values].map(|lines| lines.par_chunks_mut(third / self.heads));
        map_tasks(
            cpu,
            (of_queries, of_keys, of_values).into_par_iter(),
            #[inline(always)]
            |number, (of_queries, of_keys, of_values)| {
                let (mut head, mask) = (Head::default(), self.mask.at(number));
                let (mut of_output, mut square) = (Strips::default(), Strips::default());
                for text in self.texts {
                    self.weigh(qkv, number, text, &mut head);
                    let Head { queries, keys, values, turned, weights, small } = &mut head;
                    cut(of_context, number, values.width, text, &mut of_output);
                    square.shaped_like(weights).lines_mut().copy_from_slice(weights.lines());
                    mask.apply(first_element(text), square.lines_mut());
                    small.multiply(cpu, &square, Side::Plain, &of_output);
                    small.store(text, rows, of_values);

                    transpose(&of_output, turned);
                    small.multiply(cpu, values, Side::Plain, turned);
                    std::mem::swap(&mut square, &mut small.result);
                    mask.apply(first_element(text), square.lines_mut());
                    softmax_backward(weights, temperature(keys), &mut square);
                    small.multiply(cpu, &square, Side::Plain, queries);
                    small.store(text, rows, of_keys);
                    small.multiply(cpu, &square, Side::Transposed, keys);
                    small.store(text, rows, of_queries);
                }
            },
        );
    }

    /// Fills `head` for one text.
    #[inline(always)]
    fn weigh(&self, qkv: &Strips, number: usize, text: &Range<usize>, head: &mut Head) {
        let width = qkv.width / (3 * self.heads);
        cut(qkv, number, width, text, &mut head.queries);
        cut(qkv, self.heads + number, width, text, &mut head.keys);
        cut(qkv, 2 * self.heads + number, width, text, &mut head.values);
        transpose(&head.queries, &mut head.turned);
        head.small.multiply(self.cpu, &head.keys, Side::Plain, &head.turned);
        std::mem::swap(&mut head.weights, &mut head.small.result);
        softmax(&mut head.weights, temperature(&head.keys));
    }
}

/// One head of one text.
#[derive(Default)]
struct Head {
    queries: Strips,
    keys: Strips,
    values: Strips,
    turned: Strips,
    weights: Strips,
    small: SmallProduct,
}

/// Keeps the texts' masks apart.
fn first_element(text: &Range<usize>) -> usize {
    text.start * TransformerShape::MOST_POSITIONS
}

fn temperature(keys: &Strips) -> f32 {
    ((keys.width * LANES) as f32).sqrt().recip()
}

/// Copies one text's rows of the group of `width` strips at `group`.
#[inline(always)]
fn cut(from: &Strips, group: usize, width: usize, text: &Range<usize>, to: &mut Strips) {
    for (strip, lines) in to.reshape(text.len(), width).chunks_mut(text.len()).enumerate() {
        lines.copy_from_slice(&from.strip(group * width + strip)[text.clone()]);
    }
}

/// Lanes past the last row are zero.
#[inline(always)]
fn transpose(from: &Strips, to: &mut Strips) {
    let columns = from.width * LANES;
    let to = to.reshape(columns, lines_for(from.rows));
    for strip in 0..from.width {
        for (block, lines) in from.strip(strip).chunks(LANES).enumerate() {
            let mut square = [Line::ZERO; LANES];
            square[..lines.len()].copy_from_slice(lines);
            transpose_square(Format::F32, &square, &mut to[block * columns + strip * LANES..]);
        }
    }
}

#[inline(always)]
fn softmax(scores: &mut Strips, temperature: f32) {
    let keys = scores.rows;
    for lines in scores.lines_mut().chunks_mut(keys) {
        let mut largest = lines[0];
        for &line in &*lines {
            largest = lanewise(largest, line, |a, b| if a > b { a } else { b });
        }
        for line in &mut *lines {
            *line = *line - largest;
        }
        for value in flat_mut(lines) {
            *value = exp2(*value * (temperature * LOG2_E));
        }
        let reciprocal = lanewise(splat(1.0), sum_of(lines), |one, sum| one / sum);
        for line in lines {
            *line = *line * reciprocal;
        }
    }
}

/// Turns the gradient of the weights into that of `Q Kᵀ`.
#[inline(always)]
fn softmax_backward(weights: &Strips, temperature: f32, gradient: &mut Strips) {
    for (strip, lines) in gradient.lines_mut().chunks_mut(weights.rows).enumerate() {
        let mut expected = Line::ZERO;
        for (&line, &weight) in lines.iter().zip(weights.strip(strip)) {
            expected = expected + line * weight;
        }
        for (line, &weight) in lines.iter_mut().zip(weights.strip(strip)) {
            *line = (*line - expected) * weight * splat(temperature);
        }
    }
}

/// How a product reads its left operand. Only a square one is transposed.
enum Side {
    Plain,
    Transposed,
}

#[derive(Default)]
struct SmallProduct {
    row_major: Vec<Line>,
    result: Strips,
}

impl SmallProduct {
    #[inline(always)]
    fn multiply(&mut self, cpu: Cpu, left: &Strips, side: Side, right: &Strips) {
        let (rows, depth) = (left.rows, right.rows);
        let row_major = room(&mut self.row_major, rows * left.width);
        for strip in 0..left.width {
            for (row, &line) in left.strip(strip).iter().enumerate() {
                row_major[row * left.width + strip] = line;
            }
        }
        let (row_stride, depth_stride) = match side {
            Side::Plain => (left.width * LANES, 1),
            Side::Transposed => (1, left.width * LANES),
        };
        let scales = &[1.0; TransformerShape::MOST_POSITIONS];
        let left = Left { words: flat(row_major), rows, row_stride, depth_stride, scales };
        let results = self.result.reshape(rows, right.width).chunks_mut(MOST_STRIPS * rows);
        for (lines, sums) in right.lines().chunks(MOST_STRIPS * depth).zip(results) {
            let strips = lines.len() / depth;
            let panel = Panel { format: Format::F32, lines, strips, stride: depth, depth };
            multiply(cpu, left, panel, Sums { lines: sums, stride: rows, add: false });
        }
    }

    /// Puts the result in a text's rows of a head's strips, which have `rows` rows.
    #[inline(always)]
    fn store(&self, text: &Range<usize>, rows: usize, head: &mut [Line]) {
        for (strip, lines) in head.chunks_mut(rows).enumerate() {
            lines[text.clone()].copy_from_slice(self.result.strip(strip));
        }
    }
}
