use bronca_task::{Labels, Task};

/// `class` names a label or a class, or with `non-` the rows of which it does not hold.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SplitError {
    #[error(
        "the {class} class has {count} row(s) and needs at least {minimum}: \
         add rows of that class, or check how the labels are read"
    )]
    TooFewRows { class: String, count: usize, minimum: usize },
    #[error(
        "the {class} class has {count} distinct post(s), counting duplicates, retweets and each \
         group once, and {folds} folds need at least {folds}: add rows of that class, or use fewer folds"
    )]
    TooFewForFolds { class: String, count: usize, folds: usize },
    #[error(
        "the {class} class has {count} distinct post(s), counting duplicates, retweets and each \
         group once, and holding some out needs at least 2: add rows of that class"
    )]
    TooFewToHoldOut { class: String, count: usize },
    #[error("cross-validation needs at least 2 folds, not {0}")]
    Folds(usize),
    #[error("the share to hold out is {0}: give one above 0 and below 1")]
    Share(f64),
    #[error("there are {labels} labels but {groups} groups: give one of each for every row")]
    Lengths { labels: usize, groups: usize },
}

/// The name and count of the rarest side of any head, from `[does not hold, holds]` for each.
pub(crate) fn rarest(task: &Task, counts: &[[u32; 2]]) -> (String, usize) {
    let sides = [true, false].map(|holds| (0..task.width()).map(move |head| (head, holds)));
    let count = |&(head, holds): &(usize, bool)| counts[head][usize::from(holds)] as usize;
    let side = sides.into_iter().flatten().min_by_key(count).expect("a task has a head");
    (task.side(side.0, side.1), count(&side))
}

/// Every head has to hold of `minimum` rows, and not to hold of as many.
pub fn require_each_class(labels: &Labels, minimum: usize) -> Result<(), SplitError> {
    let (class, count) = rarest(labels.task(), &labels.counts(0..labels.len()));
    if count < minimum {
        return Err(SplitError::TooFewRows { class, count, minimum });
    }
    Ok(())
}
