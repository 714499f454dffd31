//! Tells a model that has learned nothing from one that has.

use bronca_calibration::Calibration;
use bronca_metrics::{HeadResults, chance_auc_error};

/// How far above one half, in standard errors, an AUC is no accident. Folds share their training
/// rows, which makes accidents wider than the usual 2 allows for.
const STANDARD_ERRORS: f64 = 2.5;
/// However many rows prove it, an AUC below this is of no use.
const USELESS_AUC: f64 = 0.55;
/// A few rows prove nothing either way, and an AUC this high gets the benefit of the doubt.
const PLAUSIBLE_AUC: f64 = 0.65;

#[derive(Debug, thiserror::Error)]
#[error(
    "the model is no better than chance at finding `{head}`: its AUC is {auc:.2} on {posts} \
     held-out posts, where guessing has 0.50. The labels may be shifted against the posts, the \
     wrong column may be read as the text or the label, or there may be too few posts or epochs"
)]
pub struct NoBetterThanChance {
    head: String,
    auc: f64,
    posts: usize,
}

/// Each label has a column of its own that may be at fault. Classes share one, so a single class
/// that is learned clears them all.
pub fn require_skill(calibration: &Calibration) -> Result<(), NoBetterThanChance> {
    let (labels, scores) = calibration.held_out();
    let heads = HeadResults::of(labels, &scores).into_iter().zip(labels.task().heads());
    let mut faults: Vec<_> = heads.filter_map(|(results, head)| fault(&results, head)).collect();
    let allowed = if labels.task().is_classes() { labels.task().width() - 1 } else { 0 };
    if faults.len() > allowed { Err(faults.remove(0)) } else { Ok(()) }
}

fn fault(results: &HeadResults, head: &str) -> Option<NoBetterThanChance> {
    let (auc, posts) = (results.measures().auc?, results.labels.len());
    let error = chance_auc_error(&results.labels);
    let least = (0.5 + STANDARD_ERRORS * error).clamp(USELESS_AUC, PLAUSIBLE_AUC);
    (auc < least).then(|| NoBetterThanChance { head: head.to_owned(), auc, posts })
}
