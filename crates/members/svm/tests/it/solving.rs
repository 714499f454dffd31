use bronca_svm::{LinearError, Plane, Settings};
use bronca_table::SparseRows;

use crate::problem::{Problem, Scaling};
use crate::solve;

fn solve_all(
    settings: &Settings,
    rows: &[&[(u32, f32)]],
    labels: &[bool],
) -> Result<Plane, LinearError> {
    let mut features = SparseRows::new(2);
    rows.iter().for_each(|row| features.push(row.iter().copied()));
    let all: Vec<usize> = (0..rows.len()).collect();
    solve(settings, &features, labels, &all)
}

#[test]
fn the_objective_is_within_a_thousandth_of_scikit_learns() {
    let problem = Problem::load();
    let (labels, rows) = (&problem.labels, problem.rows());
    for case in &problem.cases {
        let features = problem.features(case.scaling);
        let svm = solve(&case.settings, &features, labels, &rows).unwrap();
        let ratio = problem.objective(&case.settings, &features, &svm) / case.objective;
        assert!((0.99999..=1.001).contains(&ratio), "{case:?}: {ratio}");
    }
}

#[test]
fn rows_left_out_play_no_part() {
    let problem = Problem::load();
    let (features, rows) = (problem.features(Scaling::Unit), &problem.rows()[..300]);
    let mut labels = problem.labels.clone();
    let plain = solve(&Settings::default(), &features, &labels, rows).unwrap();
    labels[300..].fill(true);
    assert_eq!(solve(&Settings::default(), &features, &labels, rows).unwrap(), plain);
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
