use std::ops::Range;

use rayon::prelude::*;

use crate::{Table, TableError};

/// A matrix in compressed sparse row form. A row names each column once at most, in any order.
///
/// It lies in shards, so that threads can build it together and it never moves as it grows.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseRows {
    width: usize,
    /// All but the last are full.
    shards: Vec<Shard>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Shard {
    ends: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SparseRow<'a> {
    pub columns: &'a [u32],
    pub values: &'a [f32],
}

impl<'a> SparseRow<'a> {
    pub fn iter(self) -> impl Iterator<Item = (u32, f32)> + 'a {
        self.columns.iter().copied().zip(self.values.iter().copied())
    }
}

impl SparseRows {
    /// [`append`](Self::append) copies nothing to a matrix with a multiple of these rows.
    pub const SHARD_ROWS: usize = 256;

    pub fn new(width: usize) -> Self {
        Self { width, shards: Vec::new() }
    }

    /// Builds `rows` rows on all threads. `push` gets a workspace and a row's number, and has to
    /// push that one row.
    pub fn build<W>(
        width: usize,
        rows: usize,
        workspace: impl Fn() -> W + Sync + Send,
        push: impl Fn(&mut W, usize, &mut Self) + Sync + Send,
    ) -> Self {
        let start = || (workspace(), Self::new(width));
        let shard = |(workspace, draft): &mut (W, Self), first: usize| {
            let rows = first..rows.min(first + Self::SHARD_ROWS);
            rows.clone().for_each(|row| push(workspace, row, draft));
            assert_eq!(draft.len(), rows.len(), "one row for each number");
            // The copy has no room to spare, and the draft's memory serves again.
            let shard = draft.shards[0].clone();
            draft.shards[0].clear();
            shard
        };
        let firsts = (0..rows).into_par_iter().step_by(Self::SHARD_ROWS);
        Self { width, shards: firsts.map_init(start, shard).collect() }
    }

    /// Appends a row of `(column, value)` entries. Columns must be below the width.
    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, f32)>) {
        let shard = self.open_shard();
        let mut both = (std::mem::take(&mut shard.columns), std::mem::take(&mut shard.values));
        both.extend(entries);
        (shard.columns, shard.values) = both;
        shard.ends.push(shard.values.len());
    }

    pub fn push_row(&mut self, row: SparseRow) {
        let shard = self.open_shard();
        shard.columns.extend_from_slice(row.columns);
        shard.values.extend_from_slice(row.values);
        shard.ends.push(shard.values.len());
    }

    pub fn append(&mut self, other: Self) {
        if self.len().is_multiple_of(Self::SHARD_ROWS) {
            self.shards.extend(other.shards);
        } else {
            other.iter().for_each(|row| self.push_row(row));
        }
    }

    fn open_shard(&mut self) -> &mut Shard {
        if self.shards.last().is_none_or(|last| last.ends.len() == Self::SHARD_ROWS) {
            let likely = self.shards.last().map_or(0, |last| last.values.len() * 9 / 8);
            let (columns, values) = (Vec::with_capacity(likely), Vec::with_capacity(likely));
            self.shards.push(Shard { ends: Vec::new(), columns, values });
        }
        self.shards.last_mut().expect("there is a shard by now")
    }

    /// Gives each column the number that `numbers` holds for it.
    pub fn renumber(&mut self, numbers: &[u32]) {
        self.shards.par_iter_mut().for_each(|shard| {
            shard.columns.iter_mut().for_each(|column| *column = numbers[*column as usize]);
        });
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn len(&self) -> usize {
        let with_full = |last: &Shard| (self.shards.len() - 1) * Self::SHARD_ROWS + last.ends.len();
        self.shards.last().map_or(0, with_full)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many values are stored.
    pub fn entries(&self) -> usize {
        self.shards.iter().map(|shard| shard.values.len()).sum()
    }

    #[inline]
    pub fn row(&self, index: usize) -> SparseRow<'_> {
        let shard = &self.shards[index / Self::SHARD_ROWS];
        let span = shard.span(index % Self::SHARD_ROWS);
        SparseRow { columns: &shard.columns[span.clone()], values: &shard.values[span] }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = SparseRow<'_>> + Clone {
        (0..self.len()).map(|index| self.row(index))
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self::build(self.width, rows.len(), || (), |(), at, to| to.push_row(self.row(rows[at])))
    }

    /// Adds two list columns: each row's column numbers, and its values.
    pub fn add_columns(&self, table: Table, [columns, values]: [&str; 2]) -> Table {
        table
            .with_number_lists(columns, self.iter().map(|row| row.columns))
            .with_number_lists(values, self.iter().map(|row| row.values))
    }

    pub fn from_columns(
        table: &Table,
        [columns, values]: [&str; 2],
        width: usize,
    ) -> Result<Self, TableError> {
        let mut matrix = Self::new(width);
        for (row, cells) in table.number_lists::<u32>(columns)?.zip(table.number_lists(values)?) {
            let is_too_wide = row.iter().copied().max().is_some_and(|last| last as usize >= width);
            if row.len() != cells.len() || is_too_wide {
                return Err(TableError::WrongColumn(columns.to_owned()));
            }
            matrix.push_row(SparseRow { columns: row, values: cells });
        }
        Ok(matrix)
    }
}

impl Shard {
    #[inline]
    fn span(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]
    }

    fn clear(&mut self) {
        self.ends.clear();
        self.columns.clear();
        self.values.clear();
    }
}
