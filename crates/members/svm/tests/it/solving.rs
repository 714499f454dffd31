use bronca_svm::{LinearError, Settings, Svm, solve};
use bronca_table::SparseRows;

use crate::problem::{Problem, Scaling};

fn solve_all(
    settings: &Settings,
    rows: &[&[(u32, f32)]],
    labels: &[bool],
) -> Result<Svm, LinearError> {
    let mut features = SparseRows::new(2);
    rows.iter().for_each(|row| features.push(row.iter().copied()));
    let all: Vec<usize> = (0..rows.len()).collect();
    solve(settings, &features, labels, &all, &mut vec![0.0; rows.len()], 0)
}

#[test]
fn the_objective_is_within_a_thousandth_of_scikit_learns_from_any_start() {
    let problem = Problem::load();
    let (labels, rows) = (&problem.labels, problem.rows());
    let mut previous_solution = vec![f64::NAN; rows.len()];
    for case in &problem.cases {
        let features = problem.features(case.scaling);
        for dual in [&mut vec![0.0; rows.len()], &mut previous_solution] {
            let svm = solve(&case.settings, &features, labels, &rows, dual, 1).unwrap();
            let ratio = problem.objective(&case.settings, &features, &svm) / case.objective;
            assert!((0.99999..=1.001).contains(&ratio), "{case:?}: {ratio}");
        }
    }
}

#[test]
fn the_duals_that_come_back_make_the_weights() {
    let problem = Problem::load();
    let features = problem.features(Scaling::Unit);
    let mut dual = vec![0.0; features.len()];
    let svm =
        solve(&Settings::default(), &features, &problem.labels, &problem.rows(), &mut dual, 1);
    let mut rest = svm.unwrap().weights;
    for ((row, &label), dual) in features.iter().zip(&problem.labels).zip(dual) {
        let scale = if label { dual } else { -dual } as f32;
        row.iter().for_each(|(column, value)| rest[column as usize] -= scale * value);
    }
    assert!(rest.iter().all(|weight| weight.abs() < 1e-4));
}

#[test]
fn rows_left_out_play_no_part() {
    let problem = Problem::load();
    let (features, rows) = (problem.features(Scaling::Unit), &problem.rows()[..300]);
    let mut labels = problem.labels.clone();
    let mut dual = vec![0.0; labels.len()];
    let plain =
        solve(&Settings::default(), &features, &labels, rows, &mut dual.clone(), 1).unwrap();
    labels[300..].fill(true);
    dual[300..].fill(9.0);
    assert_eq!(solve(&Settings::default(), &features, &labels, rows, &mut dual, 1).unwrap(), plain);
    assert_eq!(dual[300..], [9.0; 100]);
}

#[test]
fn rows_without_features_fit_the_bias_alone() {
    // b² / 2 + (1 - b)² + 3 (1 + b)² is least at -4 / 9.
    let settings = Settings { tolerance: 1e-8, ..Settings::default() };
    let svm = solve_all(&settings, &[&[][..]; 4], &[true, false, false, false]).unwrap();
    assert!((svm.bias + 4.0 / 9.0).abs() < 1e-3, "{}", svm.bias);
}

#[test]
fn hopeless_scales_are_reported() {
    let (settings, labels) = (Settings::default(), [true, false]);
    let clashing = solve_all(&settings, &[&[(0, 1e6)], &[(0, 1e6)]], &labels);
    assert!(matches!(clashing, Err(LinearError::NotConverged { .. })), "{clashing:?}");
    let infinite = solve_all(&settings, &[&[(0, f32::INFINITY)], &[]], &labels);
    assert!(matches!(infinite, Err(LinearError::NotFinite)));
}

#[test]
fn bad_settings_and_labels_are_errors() {
    let rows: [&[(u32, f32)]; 2] = [&[(0, 1.0)], &[(1, 1.0)]];
    let message = |settings, labels| solve_all(&settings, &rows, labels).unwrap_err().to_string();
    let (usual, both) = (Settings::default, &[true, false]);
    assert!(message(Settings { c: 0.0, ..usual() }, both).contains("train-svm.c is 0"));
    assert!(message(Settings { tolerance: f64::NAN, ..usual() }, both).contains("tolerance"));
    assert!(message(Settings { calibration_folds: 1, ..usual() }, both).contains("2 or more"));
    assert!(message(usual(), &[false, false]).contains("aggressive class has 0"));
    assert!(message(usual(), &[true]).contains("2 rows of features but 1 labels"));
}
