use rayon::prelude::*;

use super::line::{LANES, Line, flat, flat_mut, lines_for, room};
use crate::MatrixSpec;

/// Values and, for a matrix that has one, their gradient.
pub struct Matrix {
    pub(super) values: Rows,
    pub(super) gradient: Rows,
}

impl Matrix {
    pub(super) fn new(spec: MatrixSpec) -> Self {
        Self { values: Rows::new(spec.columns), gradient: Rows::new(spec.columns) }
    }
}

/// Row-major numbers, each row padded with zeros to whole lines. It holds only the rows in use.
pub struct Rows {
    lines: Vec<Line>,
    columns: usize,
}

impl Rows {
    pub fn new(columns: usize) -> Self {
        Self { lines: Vec::new(), columns }
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Lines in a row.
    pub fn width(&self) -> usize {
        lines_for(self.columns)
    }

    #[inline(always)]
    pub fn lines(&self, row: usize) -> &[Line] {
        &self.lines[row * self.width()..][..self.width()]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &flat(self.lines(row))[..self.columns]
    }

    /// The first `count` rows. They keep their values unless there are more than ever before.
    pub fn rows_mut(&mut self, count: usize) -> impl Iterator<Item = &mut [f32]> {
        let (columns, width) = (self.columns, self.width());
        let rows = flat_mut(room(&mut self.lines, count * width)).chunks_mut(width * LANES);
        rows.map(move |row| &mut row[..columns])
    }

    /// As `rows_mut`, in tasks big enough to be worth another core.
    pub fn par_rows_mut(
        &mut self,
        count: usize,
    ) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        const LINES_A_TASK: usize = 512;
        let (columns, width) = (self.columns, self.width());
        let rows = flat_mut(room(&mut self.lines, count * width)).par_chunks_mut(width * LANES);
        rows.with_min_len(LINES_A_TASK.div_ceil(width)).map(move |row| &mut row[..columns])
    }
}
