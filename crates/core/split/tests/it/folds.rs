use bronca_split::{Fold, SplitError, folds, hold_out, most_folds, require_each_class};
use bronca_task::{Labels, Task};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn distinct(aggressive: usize, rows: usize) -> (Labels, Vec<u32>) {
    (
        Labels::from_bools(&Vec::from_iter((0..rows).map(|row| row < aggressive))),
        (0..rows as u32).collect(),
    )
}

fn aggressive(rows: &[usize], labels: &Labels) -> usize {
    labels.counts(rows.iter().copied())[0][1] as usize
}

fn assert_sound(fold: &Fold, labels: &Labels, groups: &[u32]) {
    assert_eq!(fold.train.len() + fold.test.len(), labels.len());
    assert!(fold.test.iter().all(|&a| fold.train.iter().all(|&b| groups[a] != groups[b])));
    for side in [&fold.train, &fold.test] {
        assert!((1..side.len()).contains(&aggressive(side, labels)), "a side lacks a class");
    }
}

#[test]
fn every_possible_split_keeps_groups_whole_and_both_classes_on_both_sides() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for seed in 0..400 {
        let rows = random.random_range(8..60);
        let labels: Vec<bool> = (0..rows).map(|_| random.random_bool(0.3)).collect();
        let labels = Labels::from_bools(&labels);
        let groups: Vec<u32> = (0..rows).map(|_| random.random_range(0..rows / 2) * 1000).collect();
        let most = most_folds(&labels, &groups).unwrap();
        assert!(folds(&labels, &groups, most + 1, seed).is_err());
        for k in 2..=most {
            let folds = folds(&labels, &groups, k, seed).unwrap();
            folds.iter().for_each(|fold| assert_sound(fold, &labels, &groups));
            let mut tested: Vec<usize> = folds.into_iter().flat_map(|fold| fold.test).collect();
            tested.sort_unstable();
            assert_eq!(tested, (0..labels.len()).collect::<Vec<_>>());
            assert_sound(&hold_out(&labels, &groups, 0.05, seed).unwrap(), &labels, &groups);
        }
    }
}

#[test]
fn classes_are_spread_evenly() {
    let (labels, mut groups) = distinct(303, 1000);
    groups[290..320].fill(290);
    groups[500..540].fill(500);
    for fold in folds(&labels, &groups, 10, 7).unwrap() {
        assert!((30..=31).contains(&aggressive(&fold.test, &labels)));
        assert_eq!(fold.test.len(), 100);
    }
    let held = hold_out(&labels, &groups, 0.2, 7).unwrap();
    assert_eq!((aggressive(&held.test, &labels), held.test.len()), (61, 200));
}

#[test]
fn the_seed_decides_the_split() {
    let (labels, groups) = distinct(30, 100);
    assert_eq!(folds(&labels, &groups, 5, 1), folds(&labels, &groups, 5, 1));
    assert_ne!(folds(&labels, &groups, 5, 1), folds(&labels, &groups, 5, 2));
}

#[test]
fn a_refusal_names_the_class_its_count_and_the_minimum() {
    let (labels, groups) = distinct(3, 40);
    let message = require_each_class(&labels, 6).unwrap_err().to_string();
    assert!(message.starts_with("the aggressive class has 3 row(s) and needs at least 6"));
    let too_few = SplitError::TooFewForFolds { class: "aggressive".into(), count: 3, folds: 10 };
    assert_eq!(folds(&labels, &groups, 10, 0), Err(too_few));
    let one_class = SplitError::TooFewToHoldOut { class: "non-aggressive".into(), count: 0 };
    assert_eq!(hold_out(&Labels::from_bools(&[true; 3]), &[0, 1, 2], 0.2, 0), Err(one_class));
}

#[test]
fn impossible_requests_are_errors() {
    let (labels, groups) = distinct(10, 40);
    assert_eq!(folds(&labels, &groups, 1, 0), Err(SplitError::Folds(1)));
    assert_eq!(folds(&labels, &[0], 2, 0), Err(SplitError::Lengths { labels: 40, groups: 1 }));
    for share in [0.0, 1.0, f64::NAN] {
        assert!(matches!(hold_out(&labels, &groups, share, 0), Err(SplitError::Share(_))));
    }
}

#[test]
fn every_head_is_spread_evenly_whatever_its_missing_labels() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut labels = Labels::new(&Task::labels(["common", "rare", "seldom labelled"]).unwrap());
    for _ in 0..2000 {
        let mut draw = |labelled, holds| {
            random.random_bool(labelled).then(|| f32::from(random.random_bool(holds)))
        };
        labels.push(&[draw(1.0, 0.4), draw(0.9, 0.01), draw(0.1, 0.3)]);
    }
    let all = labels.counts(0..2000);
    for fold in folds(&labels, &Vec::from_iter(0..2000), 5, 0).unwrap() {
        for (own, all) in labels.counts(fold.test).as_flattened().iter().zip(all.as_flattened()) {
            assert!(own.abs_diff(all / 5) <= 2 + all / 200, "{own} of {all}");
        }
    }
}

#[test]
fn a_refusal_names_the_rarest_of_several_classes() {
    let mut labels = Labels::new(&Task::classes(["calm", "insult", "threat"]).unwrap());
    [0, 0, 0, 1, 1, 1, 2].into_iter().for_each(|class| labels.push_class(Some(class)));
    let message = require_each_class(&labels, 2).unwrap_err().to_string();
    assert!(message.starts_with("the threat class has 1 row(s) and needs at least 2"), "{message}");
}
