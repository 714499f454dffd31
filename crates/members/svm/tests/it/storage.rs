use bronca_svm::Svm;
use bronca_table::Stored;

#[test]
fn an_svm_survives_its_table_unless_a_weight_is_not_finite() {
    let mut svm = Svm { weights: vec![0.1, -2.5, 0.0], bias: -0.123_456_79 };
    assert_eq!(Svm::from_table(&svm.to_table()).unwrap(), svm);
    svm.weights[1] = f32::NAN;
    assert!(Svm::from_table(&svm.to_table()).is_err());
}
