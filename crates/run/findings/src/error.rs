use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum FindingsError {
    #[error(
        "{0} has no columns of scores, such as probability and aggressive: score it first, with \
         `bronca score POSTS --out scores.parquet`"
    )]
    NoScores(String),
    #[error("{0} holds no posts: check that it is the right file")]
    NoPosts(String),
    #[error(
        "{file}: post {post} has {value:?} in `{column}`, which takes {wanted}: score it again"
    )]
    BadScore { file: String, post: usize, column: String, value: String, wanted: &'static str },
    #[error("{sheet}: {problem}")]
    Sheet { sheet: String, problem: SheetProblem },
    #[error("--time-zone has no effect, since {0} has no times that name their zone: leave it out")]
    NoInstants(String),
    #[error("cannot move the labelled sheet {} out of the way: {source}", path.display())]
    SetAside { path: PathBuf, source: std::io::Error },
    #[error("the posts could not be grouped: {0}")]
    Grouping(#[from] polars_core::error::PolarsError),
    #[error(transparent)]
    Task(#[from] bronca_task::TaskError),
    #[error(transparent)]
    Input(#[from] bronca_input::InputError),
    #[error(transparent)]
    Cells(#[from] bronca_input::Problem),
    #[error(transparent)]
    Output(#[from] bronca_output::OutputError),
    #[error(transparent)]
    Publish(#[from] bronca_publish::PublishError),
    #[error(transparent)]
    Artifact(#[from] bronca_artifact::ArtifactError),
}

/// Why a sheet's labels cannot correct a file's shares.
#[derive(Debug, thiserror::Error)]
pub enum SheetProblem {
    #[error(
        "it lacks the column `sample`, which shows that its posts were drawn at random: label a \
         file from `bronca pick`, and keep that column"
    )]
    Unmarked,
    #[error(
        "row {0} is labelled, but its `sample` is not as `bronca pick` wrote it: remove the rows \
         that were added, and leave that column as it was"
    )]
    BadMark(usize),
    #[error(
        "its posts were picked with --doubtful, so they are not a random sample: use them with \
         `bronca train --from`, and label a sample picked without --doubtful for the report"
    )]
    Doubtful,
    #[error(
        "it is a sample of other posts than those of {0}: pick a sample from that file, or report \
         on the scores that this one was picked from"
    )]
    OtherFile(String),
    #[error("rows {0} and {1} are the same post, with different labels: keep one of them")]
    Disagreement(usize, usize),
    #[error("{place}: `{column}` has {value:?}: write 1 for yes, 0 for no, or nothing")]
    Unclear { place: bronca_input::Place, column: String, value: String },
    #[error("none of its posts is labelled: fill in {0}")]
    Unlabelled(String),
    #[error(
        "`{0}` has one value and blanks, and a blank counts as not checked: write 0 for no and 1 \
         for yes in every row that was read, or empty the column"
    )]
    OneSided(String),
    #[error(
        "the posts that have `{0}` filled in score far {1} than the rest of the file, so they are \
         not a random sample: label every row, or the rows from the top in the order of `sample`"
    )]
    Skewed(String, &'static str),
}
