use bronca_resample::{Synthetic, Synthetics};
use bronca_table::{SparseRows, Stored};

#[test]
fn a_mixture_names_each_column_once() {
    let mut features = SparseRows::new(9);
    features.push([(7, 4.0), (2, 8.0)]);
    features.push([(2, 4.0), (5, 12.0)]);
    let mut mixed = Synthetic { first: 0, second: 1, weight: 0.25, head: 0 }.mix(&features);
    mixed.sort_by_key(|&(column, _)| column);
    assert_eq!(mixed, [(2, 7.0), (5, 3.0), (7, 3.0)]);
}

#[test]
fn a_fold_keeps_only_rows_with_both_parents_in_it() {
    let pair = |(first, second)| Synthetic { first, second, weight: 0.5, head: 0 };
    let synthetic = [(0, 1), (1, 2), (2, 0), (2, 2)].map(pair);
    assert_eq!(Synthetic::within(&synthetic, &[2, 0]), synthetic[2..]);
}

#[test]
fn synthetic_rows_survive_their_table_unless_a_weight_is_impossible() {
    let mut rows = Synthetics(vec![Synthetic { first: 3, second: 8, weight: 0.25, head: 0 }]);
    assert_eq!(Synthetics::from_table(&rows.to_table()).unwrap(), rows);
    rows.0[0].weight = f32::NAN;
    assert!(Synthetics::from_table(&rows.to_table()).is_err());
}
