use bronca_calibration::{Calibration, Threshold};
use bronca_table::{Stored, Table};
use serde_json::json;

#[test]
fn a_calibration_survives_its_table() {
    let fitted =
        crate::one_label(&[-1.0, 0.2, 0.7], &[false, true, true], Threshold::BestF1).unwrap();
    assert_eq!(Calibration::from_table(&fitted.to_table()).unwrap(), fitted);
}

#[test]
fn impossible_values_are_refused() {
    let load = |[slope, intercept, threshold, margin]: [f64; 4], labels: [bool; 2]| {
        let header = json!({"slope": slope, "intercept": intercept, "threshold": threshold});
        let header = json!({"task": {"labels": ["aggressive"]}, "curves": [header]});
        let table = Table::new()
            .with_header(&header)
            .with_column("margin", [margin as f32; 2])
            .with_column("label", labels.map(i8::from));
        Calibration::from_table(&table)
    };
    assert!(load([1.0, 0.0, 0.5, 0.0], [true, false]).is_ok());
    assert!(load([1.0, 0.0, 0.5, 0.0], [true, true]).is_err());
    for (place, wrong) in [(0, -1.0), (1, f64::NAN), (2, 1.5), (3, f64::INFINITY)] {
        let mut values = [1.0, 0.0, 0.5, 0.0];
        values[place] = wrong;
        assert!(load(values, [true, false]).is_err(), "{values:?}");
    }
}
