//! A whole fit: the splits, a network for each, and the calibration.

use bronca_calibration::Calibration;
use bronca_resample::Synthetic;
use bronca_task::{Labels, Margins, Observer};

use crate::epochs::Curriculum;
use crate::example::check_sequences;
use crate::snapshot::{Snapshot, identify_run};
use crate::{Device, EpochLog, Network, NetworkError, Sequences, Settings};

/// What a network learns from. `labels` and `groups` run parallel to the sequences' texts.
#[derive(Clone, Copy)]
pub struct EncodedPosts<'a> {
    pub sequences: &'a Sequences,
    pub labels: &'a Labels,
    pub groups: &'a [u32],
    pub synthetic: &'a [Synthetic],
}

#[derive(Debug, PartialEq)]
pub struct FittedNetwork {
    pub network: Network,
    pub calibration: Calibration,
    pub log: EpochLog,
}

/// Trains a network, and calibrates it on real rows that it did not learn from.
///
/// The calibration folds come first, so that a checkpoint need hold only one network.
pub fn fit(
    settings: &Settings,
    posts: EncodedPosts,
    device: &Device,
    seed: u64,
    observer: &dyn Observer,
) -> Result<FittedNetwork, NetworkError> {
    let EncodedPosts { labels, groups, .. } = posts;
    check(settings, posts)?;
    let folds = match settings.calibration_folds {
        0 | 1 => Vec::new(),
        count => bronca_split::folds(labels, groups, count, seed)?,
    };
    let split = bronca_split::hold_out(labels, groups, settings.validation_share, seed)?;

    let run = identify_run(settings, posts, device, seed);
    let (mut finished, mut midway) = match observer.resume::<Snapshot>() {
        Some(saved) if saved.run == run => (saved.folds, Some(saved.midway)),
        Some(_) => {
            observer.note("the checkpoint is of another run or device: starting afresh");
            (Vec::new(), None)
        }
        None => (Vec::new(), None),
    };
    let curriculum = Curriculum { settings, posts, device, seed, observer, run };
    while let Some(fold) = folds.get(finished.len()) {
        let name = format!("calibration fold {} of {}", finished.len() + 1, folds.len());
        let (_, _, margins) = curriculum.teach(fold, Some(&name), &finished, midway.take())?;
        finished.push(margins.into_iter().collect());
    }
    let (network, log, margins) = curriculum.teach(&split, None, &finished, midway)?;

    let calibration = if folds.is_empty() {
        Calibration::fit(margins, labels.select(&split.test), settings.threshold)?
    } else {
        let mut margins = Margins::zeros((labels.len(), labels.task().width()));
        let tested = folds.iter().flat_map(|fold| &fold.test);
        for (&row, found) in tested.zip(finished.concat().chunks(labels.task().width())) {
            margins.row_mut(row).assign(&ndarray::aview1(found));
        }
        Calibration::fit(margins, labels.clone(), settings.threshold)?
    };
    Ok(FittedNetwork { network, calibration, log })
}

fn check(settings: &Settings, posts: EncodedPosts) -> Result<(), NetworkError> {
    let EncodedPosts { sequences, labels, groups, synthetic } = posts;
    settings.check()?;
    settings.architecture(sequences.dimensions, labels.task()).check()?;
    check_sequences(sequences, sequences.dimensions)?;
    let texts = sequences.texts.len();
    if labels.len() != texts || groups.len() != texts {
        return Err(NetworkError::Lengths { texts, labels: labels.len(), groups: groups.len() });
    }
    Synthetic::labels(synthetic, labels)?;
    match synthetic.iter().position(|row| !(0.0..=1.0).contains(&row.weight)) {
        Some(row) => Err(bronca_resample::ResampleError::ForeignRow(row).into()),
        None => Ok(()),
    }
}
