//! From rows of features to planes, and their calibration.

use std::sync::atomic::{AtomicU64, Ordering};

use bronca_calibration::Calibration;
use bronca_resample::Synthetic;
use bronca_split::{folds, most_folds, require_each_class};
use bronca_table::{RowSource, SparseRows};
use bronca_task::{Labels, Margins, Observer};
use rayon::prelude::*;

use crate::joined::Stacked;
use crate::solver::{Example, minimise};
use crate::{ClassWeight, LinearError, Settings, Svm};

/// The calibration has two parameters, and does not notice a more exact solution than this.
const CALIBRATION_TOLERANCE: f64 = 1e-2;

/// What an SVM learns from. Its features have a row for each of `labels`, then for each of `extra`.
pub struct Problem<'a> {
    /// Every row's features as if only the given rows were the corpus, so that not even a
    /// weighting sees the rows that it is calibrated on.
    pub weighed_for: &'a (dyn Fn(&[usize]) -> Box<dyn RowSource + 'a> + Sync),
    pub labels: &'a Labels,
    pub groups: &'a [u32],
    pub synthetic: &'a [Synthetic],
    /// Rows that are no part of the corpus. Every fit learns from them, and none is tested on them.
    pub extra: &'a Labels,
    /// Each one's cost, as a multiple of that of a real row of its class.
    pub extra_weights: &'a [f64],
}

/// A row of features, with its value for each head.
type LabelledRow<'a> = (usize, &'a [Option<f32>]);

/// Trains on `rows` of `features`, on one thread and with no calibration.
pub fn solve(
    settings: &Settings,
    features: &SparseRows,
    labels: &Labels,
    rows: &[usize],
    seed: u64,
) -> Result<Svm, LinearError> {
    settings.check()?;
    require_rows(features, labels.len())?;
    require_each_class(&labels.select(rows), 1)?;
    let rows = rows.iter().map(|&row| (row, labels.row(row)));
    let plane = |head| {
        let mut examples = examples(settings, head, rows.clone(), &[]);
        minimise(features, &mut examples, settings.tolerance, seed)
    };
    let planes = (0..labels.task().width()).map(plane).collect::<Result<_, _>>()?;
    Ok(Svm { task: labels.task().clone(), planes })
}

/// Trains on all rows, and calibrates on out-of-fold margins of the real ones.
pub fn fit(
    settings: &Settings,
    problem: &Problem,
    seed: u64,
    observer: &dyn Observer,
) -> Result<(Svm, Calibration), LinearError> {
    let &Problem { labels, groups, .. } = problem;
    settings.check()?;
    require_each_class(labels, 2)?;
    Synthetic::labels(problem.synthetic, labels)?;
    let k = settings.calibration_folds.min(most_folds(labels, groups)?).max(2);
    let folds = folds(labels, groups, k, seed)?;

    let (solved, planes) = (AtomicU64::new(0), (k + 1) * labels.task().width());
    let report = || {
        let done = 1 + solved.fetch_add(1, Ordering::Relaxed);
        observer.progress("training", done, Some(planes as u64)).map_err(LinearError::Stopped)
    };
    let calibrate = || -> Result<Calibration, LinearError> {
        let tolerance = settings.tolerance.max(CALIBRATION_TOLERANCE);
        let rough = Settings { tolerance, ..settings.clone() };
        let tested = folds.par_iter().map(|fold| {
            let (svm, features) = problem.train(&rough, &fold.train, seed, &report)?;
            Ok(svm.margins(&*features, &fold.test))
        });
        // Gathered before any error is raised, so that threads do not decide which one is.
        let tested: Vec<Result<Margins, LinearError>> = tested.collect();
        let mut margins = Margins::zeros((labels.len(), labels.task().width()));
        for (fold, tested) in folds.iter().zip(tested) {
            for (&row, tested) in fold.test.iter().zip(tested?.rows()) {
                margins.row_mut(row).assign(&tested);
            }
        }
        Ok(Calibration::fit(margins, labels.clone(), settings.threshold)?)
    };
    let all_rows = Vec::from_iter(0..labels.len());
    let train = || problem.train(settings, &all_rows, seed, &report).map(|(svm, _)| svm);
    let (svm, calibration) = rayon::join(train, calibrate);
    Ok((svm?, calibration?))
}

impl<'a> Problem<'a> {
    /// Also returns the features that it weighed for these rows.
    fn train(
        &self,
        settings: &Settings,
        rows: &[usize],
        seed: u64,
        report: &(dyn Fn() -> Result<(), LinearError> + Sync),
    ) -> Result<(Svm, Box<dyn RowSource + 'a>), LinearError> {
        let (labels, features) = (self.labels, (self.weighed_for)(rows));
        require_rows(&*features, labels.len() + self.extra.len())?;
        require_each_class(&labels.select(rows), 1)?;
        let synthetic = Synthetic::within(self.synthetic, rows);
        let mixed_labels = Synthetic::labels(&synthetic, labels)?;
        let (first_mixed, width) = features.shape();
        let mut mixed = SparseRows::new(width);
        synthetic.iter().for_each(|row| mixed.push(row.mix(&*features)));
        let all = Stacked { top: &*features, bottom: &mixed };

        let real = rows.iter().map(|&row| (row, labels.row(row)));
        let own = real.chain((0..mixed.len()).map(|at| (first_mixed + at, mixed_labels.row(at))));
        let extra = self.extra_weights.iter().enumerate();
        let extra = extra.map(|(row, &weight)| ((labels.len() + row, self.extra.row(row)), weight));
        let extra: Vec<_> = extra.collect();
        let mut planes = Vec::new();
        for head in 0..labels.task().width() {
            let mut examples = examples(settings, head, own.clone(), &extra);
            planes.push(minimise(&all, &mut examples, settings.tolerance, seed)?);
            report()?;
        }
        Ok((Svm { task: labels.task().clone(), planes }, features))
    }
}

/// One head's examples, each at the cost of its side. A soft label makes an example on either side,
/// with its share of the cost. Extra rows do not alter the sides' costs.
fn examples<'a>(
    settings: &Settings,
    head: usize,
    own: impl Iterator<Item = LabelledRow<'a>> + Clone,
    extra: &[(LabelledRow<'a>, f64)],
) -> Vec<Example> {
    let shares = |labels: &[Option<f32>]| labels[head].map(f64::from).map(|it| [1.0 - it, it]);
    let own_shares = own.clone().filter_map(|(_, labels)| shares(labels));
    let sides = own_shares.fold([0.0; 2], |sum, shares| [sum[0] + shares[0], sum[1] + shares[1]]);
    let costs = sides.map(|side| match settings.class_weight {
        ClassWeight::None => settings.c,
        ClassWeight::Balanced => settings.c * (sides[0] + sides[1]) / (2.0 * side),
    });

    let mut examples = Vec::with_capacity(own.size_hint().0 + extra.len());
    for ((row, labels), weight) in own.map(|row| (row, 1.0)).chain(extra.iter().copied()) {
        for (side, share) in shares(labels).into_iter().flatten().enumerate() {
            let cost = share * weight * costs[side];
            examples.extend((cost > 0.0).then(|| Example::new(row, side == 1, cost)));
        }
    }
    examples
}

fn require_rows(features: &dyn RowSource, labels: usize) -> Result<(), LinearError> {
    let (rows, _) = features.shape();
    if labels != rows {
        return Err(LinearError::Lengths { rows, labels });
    }
    Ok(())
}
