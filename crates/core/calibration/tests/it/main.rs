mod adjusting;
mod heads;
mod probabilities;
mod storage;

use bronca_calibration::{Calibration, CalibrationError, Curve, Threshold};
use bronca_task::{Labels, Margins};

fn one_label(
    margins: &[f32],
    labels: &[bool],
    threshold: Threshold,
) -> Result<Calibration, CalibrationError> {
    let margins = Margins::from_shape_vec((margins.len(), 1), margins.to_vec()).unwrap();
    Calibration::fit(margins, Labels::from_bools(labels), threshold)
}

fn curve(margins: &[f32], labels: &[bool], threshold: Threshold) -> Curve {
    one_label(margins, labels, threshold).unwrap().curves()[0].clone()
}
