#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SplitError {
    #[error(
        "the {class} class has {count} row(s) and needs at least {minimum}: \
         add rows of that class, or check which label means aggressive"
    )]
    TooFewRows { class: &'static str, count: usize, minimum: usize },
    #[error(
        "the {class} class has {count} distinct post(s), counting duplicates and retweets once, \
         and {folds} folds need at least {folds}: add rows of that class, or use fewer folds"
    )]
    TooFewForFolds { class: &'static str, count: usize, folds: usize },
    #[error(
        "the {class} class has {count} distinct post(s), counting duplicates and retweets once, \
         and holding some out needs at least 2: add rows of that class"
    )]
    TooFewToHoldOut { class: &'static str, count: usize },
    #[error("cross-validation needs at least 2 folds, not {0}")]
    Folds(usize),
    #[error("the share to hold out is {0}: give one above 0 and below 1")]
    Share(f64),
    #[error("there are {labels} labels but {groups} groups: give one of each for every row")]
    Lengths { labels: usize, groups: usize },
}

/// The name and count of the rarer class, from counts indexed by label.
pub(crate) fn rarer([other, aggressive]: [usize; 2]) -> (&'static str, usize) {
    if aggressive <= other { ("aggressive", aggressive) } else { ("non-aggressive", other) }
}

pub fn require_both_classes(labels: &[bool], minimum: usize) -> Result<(), SplitError> {
    let aggressive = labels.iter().filter(|&&label| label).count();
    let (class, count) = rarer([labels.len() - aggressive, aggressive]);
    if count < minimum {
        return Err(SplitError::TooFewRows { class, count, minimum });
    }
    Ok(())
}
