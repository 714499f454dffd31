use bronca_table::{SparseRow, SparseRows};

use crate::Weighting;
use crate::weighting::Local;

/// Turns counts into one row of features, a group of equal scale at a time.
pub(crate) struct RowBuilder {
    weighting: Weighting,
    local: Local,
    entries: Vec<(u32, f32)>,
    group_start: usize,
    unlisted_mass: f32,
}

impl RowBuilder {
    pub fn new(weighting: Weighting) -> Self {
        let local = weighting.local();
        Self { weighting, local, entries: Vec::new(), group_start: 0, unlisted_mass: 0.0 }
    }

    /// Adds the terms whose weight is not 0 to the group, `shift` columns to the right.
    pub fn add(&mut self, counts: SparseRow, weights: &[f32], shift: u32) {
        let (mut length, local) = (self.entries.len(), self.local);
        self.entries.resize(length + counts.columns.len(), (0, 0.0));
        let entries = self.entries.as_mut_slice();
        for (column, count) in counts.iter() {
            // Free of branches, since zeros come at random.
            let value = local.of(count as u32) * weights[column as usize];
            entries[length] = (shift + column, value);
            length += usize::from(value != 0.0);
        }
        self.entries.truncate(length);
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
        let (group, weighting) = (&mut self.entries[self.group_start..], self.weighting);
        // Several sums, so that no addition waits for the one before it.
        let mut masses = [self.unlisted_mass, 0.0, 0.0, 0.0];
        let (chunks, rest) = group.as_chunks::<4>();
        let mut add = |entries: &[(u32, f32)]| {
            masses
                .iter_mut()
                .zip(entries)
                .for_each(|(mass, entry)| *mass += weighting.mass(entry.1));
        };
        chunks.iter().for_each(|chunk| add(chunk));
        add(rest);
        let scale = weighting.scale(masses.iter().sum());
        group.iter_mut().for_each(|(_, value)| *value *= scale);
        (self.group_start, self.unlisted_mass) = (self.entries.len(), 0.0);
        scale
    }

    /// Adds a finished value, after the last group.
    pub fn push(&mut self, column: u32, value: f32) {
        self.entries.push((column, value));
    }

    pub fn finish(&mut self, features: &mut SparseRows) {
        features.push(self.entries.drain(..));
        self.group_start = 0;
    }
}
