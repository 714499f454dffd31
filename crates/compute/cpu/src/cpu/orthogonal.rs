//! Gram-Schmidt, for a recurrence's initial weights.

use rayon::prelude::*;

use super::Cpu;
use super::line::dot;

/// Finished rows that a later row meets in one go, while it stays in the first cache.
const PIVOTS: usize = 16;

impl Cpu {
    /// Makes independent rows of `length` numbers orthonormal, with the same bytes on any processor.
    pub fn orthonormalise(self, matrix: &mut [f32], length: usize) {
        let mut rest = matrix;
        while !rest.is_empty() {
            let (pivots, later) = rest.split_at_mut(rest.len().min(PIVOTS * length));
            for start in (0..pivots.len()).step_by(length) {
                let (finished, row) = pivots[..start + length].split_at_mut(start);
                self.remove_components(finished, row);
                let norm = dot(row, row).sqrt();
                row.iter_mut().for_each(|value| *value /= norm);
            }
            later.par_chunks_mut(length).for_each(|row| self.remove_components(pivots, row));
            rest = later;
        }
    }

    fn remove_components(self, pivots: &[f32], row: &mut [f32]) {
        self.vectorised(
            #[inline(always)]
            || {
                for pivot in pivots.chunks(row.len()) {
                    let overlap = dot(pivot, row);
                    for (value, along) in row.iter_mut().zip(pivot) {
                        *value -= overlap * along;
                    }
                }
            },
        );
    }
}
