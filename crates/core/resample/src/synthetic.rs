use bronca_table::{RowBuffer, RowSource};
use bronca_task::Labels;
use hashbrown::{HashMap, HashSet};

use crate::ResampleError;

/// The row `(1 - weight) * first + weight * second`, which has its parents' label for one head.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Synthetic {
    pub first: usize,
    pub second: usize,
    pub weight: f32,
    /// The head whose classes it evens out.
    pub head: usize,
}

impl Synthetic {
    pub(crate) fn copy(row: usize, head: usize) -> Self {
        Self { first: row, second: row, weight: 0.0, head }
    }

    /// The labels of these rows. Among several labels a row teaches only its own head, so that it
    /// does not unbalance the others.
    pub fn labels(synthetic: &[Self], real: &Labels) -> Result<Labels, ResampleError> {
        let (task, mut labels) = (real.task(), Labels::new(real.task()));
        for (index, &Self { first, second, weight, head }) in synthetic.iter().enumerate() {
            let is_known = first.max(second) < real.len() && head < task.width();
            let side = |row| real.holds(row, head);
            if !is_known || side(first).is_none() || side(first) != side(second) {
                return Err(ResampleError::ForeignRow(index));
            }
            let mix = |other: usize| {
                let (from, to) = (real.row(first)[other]?, real.row(second)[other]?);
                (task.is_classes() || other == head).then_some(from + weight * (to - from))
            };
            labels.push(&Vec::from_iter((0..task.width()).map(mix)));
        }
        Ok(labels)
    }

    /// This row's entries, each column once.
    pub fn mix(&self, features: &dyn RowSource) -> Vec<(u32, f32)> {
        let [first, second] = &mut <[RowBuffer; 2]>::default();
        let (first, second) =
            (features.read(self.first, first), features.read(self.second, second));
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
