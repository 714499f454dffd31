use std::sync::Mutex;

use bronca_resample::{Method, ResampleError, Synthetic};
use bronca_svm::{LinearError, Settings};
use bronca_table::SparseRows;
use bronca_task::Labels;

use crate::problem::{Problem, Scaling};
use crate::{fit, solve};

/// Each row has a column of its own, so a model can memorise rows but learn nothing.
fn unrelated_rows(rows: u32) -> SparseRows {
    let mut features = SparseRows::new(rows as usize);
    (0..rows).for_each(|row| features.push([(row, 1.0)]));
    features
}

#[test]
fn the_thread_count_changes_nothing() {
    let problem = Problem::load();
    let (features, groups) = (problem.features(Scaling::Unit), problem.groups());
    let run =
        || fit(&Settings::default(), &|_| features.clone(), &problem.labels, &groups, &[], &[]);
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    assert_eq!(on(1).install(run).unwrap(), on(8).install(run).unwrap());
}

#[test]
fn synthetic_rows_train_like_real_ones() {
    let problem = Problem::load();
    let (mut features, mut labels) = (problem.features(Scaling::Unit), problem.labels.clone());
    let smote = bronca_resample::Settings { method: Method::Smote, neighbours: 5 };
    let synthetic = bronca_resample::sparse(
        &smote,
        &features,
        &Labels::from_bools(&labels),
        1,
        &bronca_task::Unobserved,
    )
    .unwrap();
    let settings = Settings::default();
    let (fitted, _) =
        fit(&settings, &|_| features.clone(), &labels, &problem.groups(), &synthetic, &[]).unwrap();

    for row in &synthetic {
        features.push(row.mix(&features));
        labels.push(true);
    }
    let rows: Vec<usize> = (0..labels.len()).collect();
    let solved = solve(&settings, &features, &labels, &rows);
    assert_eq!(fitted, solved.unwrap());
}

#[test]
fn the_calibration_sees_no_memorised_row_not_even_through_a_copy() {
    let labels: Vec<bool> = (0..300).map(|row| row < 99).collect();
    let groups: Vec<u32> = (0..300).collect();
    let copies: Vec<_> =
        (0..99).map(|row| Synthetic { first: row, second: row, weight: 0.0, head: 0 }).collect();
    let features = unrelated_rows(300);
    let (svm, calibration) =
        fit(&Settings::default(), &|_| features.clone(), &labels, &groups, &copies, &[]).unwrap();
    assert!(svm.margin(features.row(0)) > 0.5);
    assert!((calibration.curves()[0].probability(svm.bias) - 0.33).abs() < 0.1);
}

#[test]
fn a_tiny_corpus_gets_fewer_folds_each_weighed_on_its_own_rows() {
    let (features, labels) = (unrelated_rows(4), [true, true, false, false]);
    let sizes = Mutex::new(Vec::new());
    let weighed_for = |rows: &[usize]| {
        sizes.lock().unwrap().push(rows.len());
        features.clone()
    };
    fit(&Settings::default(), &weighed_for, &labels, &[0, 1, 2, 3], &[], &[]).unwrap();
    let mut sizes = sizes.into_inner().unwrap();
    sizes.sort_unstable();
    assert_eq!(sizes, [2, 2, 4]);
}

#[test]
fn unusable_rows_are_errors() {
    let (features, labels) = (unrelated_rows(4), [true, true, false, false]);
    let error = |groups: [u32; 4], synthetic: &[Synthetic]| {
        fit(&Settings::default(), &|_| features.clone(), &labels, &groups, synthetic, &[])
            .unwrap_err()
    };
    assert!(error([0, 0, 2, 3], &[]).to_string().contains("aggressive class has 1 distinct"));
    let stray = Synthetic { first: 0, second: 4, weight: 0.5, head: 0 };
    assert!(matches!(
        error([0, 1, 2, 3], &[stray]),
        LinearError::Balance(ResampleError::ForeignRow(0))
    ));
}

#[test]
fn an_extra_row_weighs_as_its_copies_do_and_is_never_calibrated_on() {
    let problem = Problem::load();
    let (mut features, labels) = (problem.features(Scaling::Unit), &problem.labels);
    let settings = Settings { tolerance: 1e-7, ..Settings::default() };
    let mut with = |extra: &[f64], new_rows: usize| {
        (0..new_rows).for_each(|_| features.push([(0, 1.0)]));
        let weighed_for = |rows: &[usize]| {
            assert!(rows.iter().all(|&row| row < labels.len()));
            features.clone()
        };
        fit(&settings, &weighed_for, labels, &problem.groups(), &[], extra).unwrap()
    };
    let (plain, plain_calibration) = with(&[], 0);
    assert_eq!(with(&[0.0], 1), (plain.clone(), plain_calibration));
    let ((heavy, _), (copied, _)) = (with(&[3.0], 0), with(&[1.0; 3], 2));
    assert!(heavy.weights[0] > plain.weights[0] + 0.1);
    assert!((heavy.weights[0] - copied.weights[0]).abs() < 0.01);
}
