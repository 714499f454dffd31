use bronca_calibration::Calibration;
use bronca_resample::Synthetic;
use bronca_split::{folds, most_folds, require_both_classes};
use bronca_table::{SparseRow, SparseRows};
use rayon::prelude::*;

use crate::solver::{Example, minimise};
use crate::{ClassWeight, LinearError, Settings, Svm};

/// The calibration has two parameters, and does not notice a more exact solution than this.
const CALIBRATION_TOLERANCE: f64 = 1e-2;

/// A row that is no part of the corpus. Every fit learns from it, and nothing is calibrated on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extra {
    pub label: bool,
    /// Its cost, as a multiple of that of a real row of its class. At 0 or below it is left out.
    pub weight: f64,
}

/// Trains on `rows` of `features`, on one thread.
///
/// `labels` and `dual` have an entry for every row of the matrix. `dual` holds the start (zeros, or
/// the solution of a similar problem) and receives the solution; other rows' entries are left alone.
pub fn solve(
    settings: &Settings,
    features: &SparseRows,
    labels: &[bool],
    rows: &[usize],
    dual: &mut [f64],
    seed: u64,
) -> Result<Svm, LinearError> {
    settings.check()?;
    require_length(features, labels.len(), "labels")?;
    require_length(features, dual.len(), "dual variables")?;
    require_rows(rows.iter().copied(), labels.len())?;
    let starts = rows.iter().map(|&row| (features.row(row), labels[row], dual[row]));
    let mut examples = examples(settings, starts, std::iter::empty())?;
    let svm = minimise(&mut examples, features.width(), settings.tolerance, seed)?;
    for (&row, example) in rows.iter().zip(&examples) {
        dual[row] = example.dual;
    }
    Ok(svm)
}

/// Trains on all rows and the synthetic ones, and calibrates on out-of-fold margins of real rows.
///
/// `weighed_for(rows)` gives every row's features as if only `rows` were the training set, so that
/// not even a weighting sees the rows that it is calibrated on.
/// The features have one more row for each of `extra`, after the real ones.
pub fn fit(
    settings: &Settings,
    weighed_for: &(dyn Fn(&[usize]) -> SparseRows + Sync),
    labels: &[bool],
    groups: &[u32],
    synthetic: &[Synthetic],
    extra: &[Extra],
    seed: u64,
) -> Result<(Svm, Calibration), LinearError> {
    settings.check()?;
    require_both_classes(labels, 2)?;
    require_rows(synthetic.iter().flat_map(|row| [row.first, row.second]), labels.len())?;
    let k = settings.calibration_folds.min(most_folds(labels, groups)?).max(2);
    let folds = folds(labels, groups, k, seed)?;

    let train = |rows: &[usize], tolerance: f64| -> Result<(Svm, SparseRows), LinearError> {
        let features = weighed_for(rows);
        require_length(&features, labels.len() + extra.len(), "labels")?;
        let synthetic = Synthetic::within(synthetic, rows);
        let mut mixed = SparseRows::new(features.width());
        for row in &synthetic {
            mixed.push(row.mix(&features));
        }
        let real = rows.iter().map(|&row| (features.row(row), labels[row], 0.0));
        let added =
            synthetic.iter().enumerate().map(|(at, row)| (mixed.row(at), labels[row.first], 0.0));
        let extra = extra.iter().zip(labels.len()..).map(|(&extra, at)| (features.row(at), extra));
        let mut examples = examples(settings, real.chain(added), extra)?;
        Ok((minimise(&mut examples, features.width(), tolerance, seed)?, features))
    };
    let calibrate = || -> Result<Calibration, LinearError> {
        let tested = folds.par_iter().map(|fold| {
            let (svm, features) =
                train(&fold.train, settings.tolerance.max(CALIBRATION_TOLERANCE))?;
            Ok(fold.test.iter().map(|&row| (row, svm.margin(features.row(row)))).collect())
        });
        // Gathered before any error is raised, so that threads do not decide which one is.
        let tested: Vec<Result<Vec<(usize, f32)>, LinearError>> = tested.collect();
        let tested = tested.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut margins = vec![0.0; labels.len()];
        tested.into_iter().flatten().for_each(|(row, margin)| margins[row] = margin);
        Ok(Calibration::fit(&margins, labels, settings.threshold)?)
    };
    let all_rows: Vec<usize> = (0..labels.len()).collect();
    let (svm, calibration) =
        rayon::join(|| train(&all_rows, settings.tolerance).map(|(svm, _)| svm), calibrate);
    Ok((svm?, calibration?))
}

/// Gives each `(row, label, dual)` the cost of its class. Extra rows do not alter those costs.
fn examples<'a>(
    settings: &Settings,
    starts: impl Iterator<Item = (SparseRow<'a>, bool, f64)> + Clone,
    extra: impl Iterator<Item = (SparseRow<'a>, Extra)>,
) -> Result<Vec<Example<'a>>, LinearError> {
    let labels: Vec<bool> = starts.clone().map(|(_, label, _)| label).collect();
    require_both_classes(&labels, 1)?;
    let costs = [false, true].map(|class| match settings.class_weight {
        ClassWeight::None => settings.c,
        ClassWeight::Balanced => {
            let members = labels.iter().filter(|&&label| label == class).count();
            settings.c * labels.len() as f64 / (2 * members) as f64
        }
    });
    let example = |(row, label, dual)| Example::new(row, label, costs[usize::from(label)], dual);
    let extra =
        extra.filter(|(_, extra)| extra.weight > 0.0).map(|(row, Extra { label, weight })| {
            Example::new(row, label, weight * costs[usize::from(label)], 0.0)
        });
    Ok(starts.map(example).chain(extra).collect())
}

fn require_length(
    features: &SparseRows,
    found: usize,
    what: &'static str,
) -> Result<(), LinearError> {
    if found != features.len() {
        return Err(LinearError::Lengths { rows: features.len(), found, what });
    }
    Ok(())
}

fn require_rows(mut named: impl Iterator<Item = usize>, rows: usize) -> Result<(), LinearError> {
    named.find(|&row| row >= rows).map_or(Ok(()), |row| Err(LinearError::NoSuchRow { row, rows }))
}
