//! Activations in the layout that products write, and arithmetic on their lines.

use std::hint::black_box;
use std::ops;

use rayon::prelude::*;

use crate::cpu::Cpu;
use crate::cpu::line::{LANES, Line, room};

/// Less work than this is not worth handing to another core.
const LINES_A_TASK: usize = 2048;

/// A matrix as `[strip][row]`: a task that takes some columns owns one stretch of memory.
#[derive(Default)]
pub struct Strips {
    lines: Vec<Line>,
    pub rows: usize,
    /// Lines in a row.
    pub width: usize,
}

impl Strips {
    /// Values survive only if the shape stays.
    pub fn reshape(&mut self, rows: usize, width: usize) -> &mut [Line] {
        (self.rows, self.width) = (rows, width);
        room(&mut self.lines, rows * width)
    }

    pub fn shaped_like(&mut self, other: &Self) -> &mut Self {
        self.reshape(other.rows, other.width);
        self
    }

    #[inline(always)]
    pub fn lines(&self) -> &[Line] {
        &self.lines[..self.rows * self.width]
    }

    #[inline(always)]
    pub fn lines_mut(&mut self) -> &mut [Line] {
        &mut self.lines[..self.rows * self.width]
    }

    #[inline(always)]
    pub fn strip(&self, strip: usize) -> &[Line] {
        &self.lines[strip * self.rows..][..self.rows]
    }

    #[inline(always)]
    pub fn line(&self, row: usize, strip: usize) -> Line {
        self.lines[strip * self.rows + row]
    }

    pub fn par_strips(&mut self) -> impl IndexedParallelIterator<Item = &mut [Line]> {
        let rows = self.rows;
        self.lines_mut().par_chunks_mut(rows).with_min_len(LINES_A_TASK.div_ceil(rows))
    }

    /// What `work` makes of each row's number.
    pub fn by_row<T: Send>(&self, cpu: Cpu, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let rows = (0..self.rows).into_par_iter().with_min_len(LINES_A_TASK.div_ceil(self.width));
        map_tasks(
            cpu,
            rows,
            #[inline(always)]
            |row, _| work(row),
        )
    }
}

/// Runs `work` on each item and its number, in parallel and vectorised.
pub fn map_tasks<I: IndexedParallelIterator, T: Send>(
    cpu: Cpu,
    items: I,
    work: impl Fn(usize, I::Item) -> T + Sync,
) -> Vec<T> {
    let task = |(index, item)| {
        cpu.vectorised(
            #[inline(always)]
            || work(index, item),
        )
    };
    items.enumerate().map(task).collect()
}

#[inline(always)]
pub fn splat(value: f32) -> Line {
    Line([value; LANES])
}

#[inline(always)]
pub fn total(line: Line) -> f32 {
    // Sixteen separate reads would split the caller's accumulator into sixteen scalars.
    black_box(line).0.iter().sum()
}

#[inline(always)]
pub fn sum_of(lines: &[Line]) -> Line {
    let mut sum = Line::ZERO;
    for &line in lines {
        sum = sum + line;
    }
    sum
}

#[inline(always)]
pub fn lanewise(mut left: Line, right: Line, operation: impl Fn(f32, f32) -> f32) -> Line {
    // Without this the compiler vectorises the caller's loop across lines, with slow gathers.
    black_box(());
    for lane in 0..LANES {
        left.0[lane] = operation(left.0[lane], right.0[lane]);
    }
    left
}

impl ops::Add for Line {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        lanewise(self, other, ops::Add::add)
    }
}

impl ops::Sub for Line {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        lanewise(self, other, ops::Sub::sub)
    }
}

impl ops::Mul for Line {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        lanewise(self, other, ops::Mul::mul)
    }
}
