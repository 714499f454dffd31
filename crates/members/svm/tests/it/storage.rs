use bronca_svm::{Plane, Svm};
use bronca_table::Stored;
use bronca_task::Task;

#[test]
fn an_svm_survives_its_table_unless_a_weight_is_not_finite() {
    let planes = [-0.123_456_79, 2.0].map(|bias| Plane { weights: vec![0.1, bias, 0.0], bias });
    let mut svm = Svm { task: Task::labels(["a", "b"]).unwrap(), planes: planes.into() };
    assert_eq!(Svm::from_table(&svm.to_table()).unwrap(), svm);
    svm.planes[1].weights[1] = f32::NAN;
    assert!(Svm::from_table(&svm.to_table()).is_err());
}
