mod fast;
mod fitting;
mod heads;
mod problem;
mod solving;
mod storage;

use bronca_calibration::Calibration;
use bronca_resample::Synthetic;
use bronca_svm::{LinearError, Plane, Problem, Settings};
use bronca_table::SparseRows;
use bronca_task::{Labels, Unobserved};

/// The plane of one label.
fn solve(
    settings: &Settings,
    features: &SparseRows,
    labels: &[bool],
    rows: &[usize],
) -> Result<Plane, LinearError> {
    let svm = bronca_svm::solve(settings, features, &Labels::from_bools(labels), rows, 1)?;
    Ok(svm.planes[0].clone())
}

/// The same with its calibration. Each weight makes an extra row, of which the label holds.
fn fit(
    settings: &Settings,
    weighed_for: &(dyn Fn(&[usize]) -> SparseRows + Sync),
    labels: &[bool],
    groups: &[u32],
    synthetic: &[Synthetic],
    extra_weights: &[f64],
) -> Result<(Plane, Calibration), LinearError> {
    let labels = &Labels::from_bools(labels);
    let extra = &Labels::from_bools(&vec![true; extra_weights.len()]);
    let weighed_for = &|rows: &[usize]| Box::new(weighed_for(rows)) as _;
    let problem = Problem { weighed_for, labels, groups, synthetic, extra, extra_weights };
    let (svm, calibration) = bronca_svm::fit(settings, &problem, 1, &Unobserved)?;
    Ok((svm.planes[0].clone(), calibration))
}
