use rand::Rng;
use rayon::prelude::*;

use crate::{Confusion, HeadResults, Measures, generator};

/// A row on which two systems disagree about one head. A swap changes nothing elsewhere.
struct Dispute {
    group: u32,
    head: usize,
    label: bool,
    decisions: [bool; 2],
}

/// The two-sided p-value of the gap between two systems in a statistic of their verdicts, by
/// approximate randomisation: how often the gap is as wide when each group's decisions, for all
/// heads at once, change sides on the toss of a coin.
pub fn paired_p_value(
    systems: [&[HeadResults]; 2],
    statistic: &(dyn Fn(&[Measures]) -> f64 + Sync),
    groups: &[u32],
    rounds: usize,
    seed: u64,
) -> f64 {
    let measures = |head: &HeadResults| Measures {
        confusion: Confusion::of(&head.labels, &head.decisions),
        auc: None,
    };
    let observed = systems.map(|heads| Vec::from_iter(heads.iter().map(measures)));
    let gap = |[one, other]: &[Vec<Measures>; 2]| (statistic(one) - statistic(other)).abs();
    let disputes = disputes(systems, groups);

    let is_as_wide = |&round: &usize| {
        let mut generator = generator(seed, round);
        let mut swapped = observed.clone();
        let by_group = disputes.chunk_by(|a, b| a.group == b.group);
        for dispute in by_group.filter(|_| generator.random()).flatten() {
            for (heads, decision) in swapped.iter_mut().zip(dispute.decisions) {
                let confusion = &mut heads[dispute.head].confusion;
                *confusion.cell(dispute.label, decision) -= 1;
                confusion.add(dispute.label, !decision);
            }
        }
        // Equal gaps can differ by rounding.
        gap(&swapped) >= gap(&observed) - 1e-12
    };
    let as_wide = (0..rounds).into_par_iter().filter(is_as_wide).count();
    (as_wide + 1) as f64 / (rounds + 1) as f64
}

/// The p-values corrected for their number, by Holm's method (1979), in their order.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..p_values.len());
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut corrected, mut highest) = (vec![0.0; p_values.len()], 0.0_f64);
    for (smaller, place) in order.into_iter().enumerate() {
        highest = highest.max((p_values.len() - smaller) as f64 * p_values[place]);
        corrected[place] = highest.min(1.0);
    }
    corrected
}

/// Sorted by group.
fn disputes([one, other]: [&[HeadResults]; 2], groups: &[u32]) -> Vec<Dispute> {
    let mut disputes = Vec::new();
    for (head, (one, other)) in one.iter().zip(other).enumerate() {
        assert_eq!(one.rows, other.rows, "both systems are tested on the same rows");
        for (place, (&row, &label)) in one.rows.iter().zip(&one.labels).enumerate() {
            let decisions = [one.decisions[place], other.decisions[place]];
            if decisions[0] != decisions[1] {
                disputes.push(Dispute { group: groups[row], head, label, decisions });
            }
        }
    }
    disputes.sort_by_key(|dispute| dispute.group);
    disputes
}
