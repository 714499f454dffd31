use rand::Rng;
use rayon::prelude::*;

use crate::{Confusion, Confusions, HeadResults, generator};

/// A row on which two systems disagree about one head. A swap changes nothing elsewhere.
struct Dispute {
    group: u32,
    head: usize,
    label: bool,
    decisions: [bool; 2],
}

/// The two-sided p-value of the gap between two systems' [mean F1](Confusions::mean_f1), by
/// approximate randomisation: how often the gap is as wide when each group's decisions, for all
/// heads at once, change sides on the toss of a coin.
pub fn paired_p_value(
    systems: [&[HeadResults]; 2],
    groups: &[u32],
    rounds: usize,
    seed: u64,
) -> f64 {
    let confusion = |head: &HeadResults| Confusion::of(&head.labels, &head.decisions);
    let observed = systems.map(|heads| Confusions(heads.iter().map(confusion).collect()));
    let gap = |[one, other]: &[Confusions; 2]| (one.mean_f1() - other.mean_f1()).abs();
    let disputes = disputes(systems, groups);

    let is_as_wide = |&round: &usize| {
        let mut generator = generator(seed, round);
        let mut swapped = observed.clone();
        let by_group = disputes.chunk_by(|a, b| a.group == b.group);
        for dispute in by_group.filter(|_| generator.random()).flatten() {
            for (Confusions(heads), decision) in swapped.iter_mut().zip(dispute.decisions) {
                *heads[dispute.head].cell(dispute.label, decision) -= 1;
                heads[dispute.head].add(dispute.label, !decision);
            }
        }
        // Equal gaps can differ by rounding.
        gap(&swapped) >= gap(&observed) - 1e-12
    };
    let as_wide = (0..rounds).into_par_iter().filter(is_as_wide).count();
    (as_wide + 1) as f64 / (rounds + 1) as f64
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
