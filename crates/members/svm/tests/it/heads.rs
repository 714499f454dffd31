use bronca_svm::{ClassWeight, Settings};
use bronca_table::SparseRows;
use bronca_task::{Labels, Task};

use crate::problem::{Problem, Scaling};

#[test]
fn a_head_is_the_svm_of_its_own_labelled_rows() {
    let problem = Problem::load();
    let (features, rows) = (problem.features(Scaling::Unit), problem.rows());
    let mut labels = Labels::new(&Task::labels(["opposite", "partial"]).unwrap());
    for (row, &label) in problem.labels.iter().enumerate() {
        labels.push(&[Some(f32::from(!label)), (row < 300).then(|| f32::from(label))]);
    }
    let settings = Settings { class_weight: ClassWeight::Balanced, ..Settings::default() };
    let both = bronca_svm::solve(&settings, &features, &labels, &rows, 1).unwrap();
    let alone = crate::solve(&settings, &features, &problem.labels, &rows[..300]).unwrap();
    assert_eq!(both.planes[1], alone);
}

#[test]
fn a_soft_label_pulls_each_way_by_its_share() {
    // With no features, b² / 2 + Σ p (1 - b)² + (1 - p) (1 + b)² is least at 2 Σ (2p - 1) / (1 + 2n).
    let (mut features, mut labels) = (SparseRows::new(1), Labels::default());
    for share in [0.75, 0.75, 0.25, 1.0] {
        features.push([]);
        labels.push(&[Some(share)]);
    }
    let settings = Settings { tolerance: 1e-8, ..Settings::default() };
    let svm = bronca_svm::solve(&settings, &features, &labels, &[0, 1, 2, 3], 0).unwrap();
    assert!((svm.planes[0].bias - 3.0 / 9.0).abs() < 1e-3, "{svm:?}");
}
