use rand::Rng;
use rayon::prelude::*;

use crate::{Confusion, generator};

/// The two-sided p-value of the gap between two systems' F1, by approximate randomisation: how
/// often the gap is as wide when each group's decisions change sides on the toss of a coin.
pub fn paired_p_value(
    labels: &[bool],
    groups: &[u32],
    decisions: [&[bool]; 2],
    rounds: usize,
    seed: u64,
) -> f64 {
    assert_eq!(labels.len(), groups.len(), "one group for each label");
    let observed = decisions.map(|decisions| Confusion::of(labels, decisions));
    let gap = |[one, other]: [Confusion; 2]| (one.f1() - other.f1()).abs();

    // A swap changes nothing where the systems agree.
    let mut disputed: Vec<usize> =
        (0..labels.len()).filter(|&row| decisions[0][row] != decisions[1][row]).collect();
    disputed.sort_by_key(|&row| groups[row]);

    let is_as_wide = |&round: &usize| {
        let mut generator = generator(seed, round);
        let mut swapped = observed;
        let by_group = disputed.chunk_by(|&a, &b| groups[a] == groups[b]);
        for &row in by_group.filter(|_| generator.random()).flatten() {
            for (confusion, decisions) in swapped.iter_mut().zip(decisions) {
                *confusion.cell(labels[row], decisions[row]) -= 1;
                confusion.add(labels[row], !decisions[row]);
            }
        }
        // Equal gaps can differ by rounding.
        gap(swapped) >= gap(observed) - 1e-12
    };
    let as_wide = (0..rounds).into_par_iter().filter(is_as_wide).count();
    (as_wide + 1) as f64 / (rounds + 1) as f64
}
