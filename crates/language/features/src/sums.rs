//! A post's `w . x` for several heads, and its mass, in one pass over its terms.
//!
//! A value depends on its term's count, which is only known at the end. So each occurrence adds
//! what it changes: the step from the value of one count to that of the next.

use std::array::from_fn;

use crate::Weighting;

/// Counts up to here have their steps in a table.
const TABLED: usize = 64;
/// Terms are summed in `f32` this many at a time, so that a huge post loses no precision.
const BLOCK: usize = 512;

/// What one more occurrence adds to a term's local factor, and to that factor's mass.
type Increment = [f32; 2];

/// Working memory for one family.
pub(crate) struct Summer {
    weighting: Weighting,
    steps: [Increment; TABLED],
    /// For each term, `floor` plus its count in this post. Raising `floor` resets them all.
    marks: Vec<u32>,
    floor: u32,
}

impl Summer {
    pub fn new(weighting: Weighting, terms: usize) -> Self {
        let steps = from_fn(|count| step(weighting, count as u32));
        Self { weighting, steps, marks: vec![0; terms], floor: 0 }
    }

    /// A column holds what its term adds at a local factor of 1: to the mass in its last lane, and
    /// to a head's product in each of the others. The sums come in the same lanes.
    #[inline(never)]
    pub fn products_and_mass<const LANES: usize>(
        &mut self,
        terms: &[u32],
        columns: &[[f32; LANES]],
    ) -> [f32; LANES] {
        if u32::try_from(self.floor as usize + terms.len()).is_err() {
            self.marks.fill(0);
            self.floor = 0;
        }
        let (marks, floor) = (&mut self.marks[..columns.len()], self.floor);
        let mut totals = [0.0_f64; LANES];
        for block in terms.chunks(BLOCK) {
            let mut sums = [0.0; LANES];
            for &term in block {
                let mark = marks[term as usize].max(floor);
                marks[term as usize] = mark + 1;
                let step = match self.steps.get((mark - floor) as usize) {
                    Some(&tabled) => tabled,
                    None => step(self.weighting, mark - floor),
                };
                let column = columns[term as usize];
                let steps: [f32; LANES] = from_fn(|lane| step[usize::from(lane == LANES - 1)]);
                sums = from_fn(|lane| sums[lane] + steps[lane] * column[lane]);
            }
            totals = from_fn(|lane| totals[lane] + f64::from(sums[lane]));
        }
        self.floor += terms.len() as u32;
        totals.map(|total| total as f32)
    }
}

/// How one more occurrence changes the local factor of a term, and that factor's mass.
#[cold]
fn step(weighting: Weighting, count: u32) -> Increment {
    let [old, new] = [count, count + 1].map(|count| weighting.local().of(count));
    [new - old, weighting.mass(new) - weighting.mass(old)]
}
