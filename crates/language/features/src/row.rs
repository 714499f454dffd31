use bronca_table::{RowBuffer, SparseRow, SparseRows};

use crate::Weighting;
use crate::weighting::Local;

/// Turns blocks' counts into one row of features, a group of equal scale at a time.
pub(crate) struct RowBuilder {
    weighting: Weighting,
    local: Local,
    row: RowBuffer,
    group_start: usize,
    unlisted_mass: f32,
}

impl RowBuilder {
    pub fn new(weighting: Weighting) -> Self {
        let local = weighting.local();
        Self { weighting, local, row: RowBuffer::default(), group_start: 0, unlisted_mass: 0.0 }
    }

    /// Adds the terms whose weight is not 0 to the group, `shift` columns to the right.
    pub fn add(&mut self, counts: SparseRow, weights: &[f32], shift: u32) {
        let (RowBuffer { columns, values }, local) = (&mut self.row, self.local);
        let mut length = values.len();
        columns.resize(length + counts.columns.len(), 0);
        values.resize(columns.len(), 0.0);
        let (new_columns, new_values) = (columns.as_mut_slice(), values.as_mut_slice());
        for (column, count) in counts.iter() {
            // Free of branches, since zeros come at random.
            let value = local.of(count as u32) * weights[column as usize];
            (new_columns[length], new_values[length]) = (shift + column, value);
            length += usize::from(value != 0.0);
        }
        columns.truncate(length);
        values.truncate(length);
    }

    /// Lets `terms` of one count and weight bear on the group's scale, but gives them no entries.
    /// Returns the sum of their squared values.
    pub fn add_unlisted(&mut self, terms: f32, count: u32, weight: f32) -> f32 {
        let value = self.local.of(count) * weight;
        self.unlisted_mass += terms * self.weighting.mass(value);
        terms * value * value
    }

    /// Ends the group, and returns the factor by which it was scaled.
    pub fn scale_group(&mut self) -> f32 {
        let group = &mut self.row.values[self.group_start..];
        let scale = self.weighting.scale_group(group, self.unlisted_mass);
        (self.group_start, self.unlisted_mass) = (self.row.values.len(), 0.0);
        scale
    }

    /// Adds a finished value, after the last group.
    pub fn push(&mut self, column: u32, value: f32) {
        self.row.columns.push(column);
        self.row.values.push(value);
    }

    pub fn finish(&mut self, features: &mut SparseRows) {
        features.push_row(self.row.row());
        self.row.clear();
        self.group_start = 0;
    }
}
