use bronca_table::SparseRows;
use hashbrown::{HashMap, HashSet};

/// The row `(1 - weight) * first + weight * second`, which has its parents' label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Synthetic {
    pub first: usize,
    pub second: usize,
    pub weight: f32,
}

impl Synthetic {
    pub(crate) fn copy(row: usize) -> Self {
        Self { first: row, second: row, weight: 0.0 }
    }

    /// This row's entries, each column once.
    pub fn mix(&self, features: &SparseRows) -> Vec<(u32, f32)> {
        let (first, second) = (features.row(self.first), features.row(self.second));
        let mut entries = Vec::with_capacity(first.columns.len() + second.columns.len());
        entries.extend(first.iter().map(|(column, value)| (column, (1.0 - self.weight) * value)));
        let places: HashMap<u32, usize> = first.columns.iter().copied().zip(0..).collect();
        for (column, value) in second.iter() {
            match places.get(&column) {
                Some(&place) => entries[place].1 += self.weight * value,
                None => entries.push((column, self.weight * value)),
            }
        }
        entries
    }

    /// Those whose two parents are both in `rows`: all that a fold may train on.
    pub fn within(synthetic: &[Self], rows: &[usize]) -> Vec<Self> {
        let rows: HashSet<usize> = rows.iter().copied().collect();
        let is_within = |row: &&Self| rows.contains(&row.first) && rows.contains(&row.second);
        synthetic.iter().filter(is_within).copied().collect()
    }
}
