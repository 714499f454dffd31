use bronca_split::SplitError;
use bronca_task::Failure;

#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error("the recipe's [{section}] cannot be used: {reason}")]
    Section { section: &'static str, reason: String },
    #[error("search.{key} is {value}; give {expected}")]
    Setting { key: &'static str, value: f64, expected: &'static str },
    #[error(
        "the search has nothing to choose; list some values, such as c = [0.1, 1.0] under \
         [search.space.train-svm], or set search.enabled = false"
    )]
    EmptySpace,
    #[error("search.{key} cannot be searched: {reason}")]
    Dimension { key: String, reason: String },
    #[error("there are {texts} texts but {labels} labels; give one label a text")]
    LabelCount { texts: usize, labels: usize },
    #[error(
        "the search cannot make {folds} folds; lower search.folds, add posts, or set \
         search.enabled = false: {reason}"
    )]
    Folds { folds: usize, reason: SplitError },
    #[error("the search has no winner after {trials} trials; the last failure was: {reason}")]
    NoWinner { trials: usize, reason: String },
    #[error(transparent)]
    Stopped(Failure),
    #[error("these microTC settings cannot be used: {0}")]
    Microtc(String),
}
