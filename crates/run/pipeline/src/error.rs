use bronca_task::Failure;

/// The error of whichever step failed, in that step's own words.
#[derive(Debug, thiserror::Error)]
pub enum PipelineError {
    #[error("cannot read the microTC settings in {path}")]
    MicroTc { path: String, source: Failure },
    #[error("two recipes are called {0}: give each once, and each file its own name")]
    SameName(String),
    #[error("recipe {0} is a part of itself: take it out of the recipes that it names")]
    Circle(String),
    #[error("recipe {0} stacks nothing: list recipes in stack.members")]
    NoMembers(String),
    #[error("distill.weight is {0}: give a number above 0 and up to 100")]
    TaughtWeight(f64),
    #[error("recipe {0} cannot be a student: name one with [train-svm] and no search")]
    Student(String),
    #[error("recipe {0} cannot be added to a model: name one with [train-svm] and no search")]
    Addition(String),
    #[error("the labels are not those of the starting model, which has {0}")]
    OtherHeads(String),
    #[error("there are too few labels: {0}")]
    TooFewToAdapt(String),
    #[error("a teacher needs posts besides the labelled ones: give them with --unlabelled")]
    NothingToTeach,
    #[error("there are {texts} texts but {found} {what}: give one for each text")]
    Lengths { texts: usize, found: usize, what: &'static str },
    #[error(transparent)]
    Model(#[from] bronca_model::ModelError),
    #[error(transparent)]
    Calibration(#[from] bronca_calibration::CalibrationError),
    #[error(transparent)]
    Recipe(#[from] bronca_recipe::RecipeError),
    #[error(transparent)]
    Classes(#[from] bronca_split::SplitError),
    #[error(transparent)]
    Search(#[from] bronca_search::SearchError),
    #[error(transparent)]
    Artifact(#[from] bronca_artifact::ArtifactError),
    /// From a member, or from the observer.
    #[error(transparent)]
    Fit(#[from] Failure),
    #[error("stack.shortcut is {0}: give a share from 0 to 0.5")]
    ShortcutShare(f64),
    #[error("stack.shares needs a number above 0 and up to 1 for each of the {0} members")]
    Shares(usize),
    #[error("stack.shortcut needs labels, and two members or more that are no stacks: set it to 0")]
    NoShortcut,
    #[error(transparent)]
    NothingPlain(#[from] bronca_member::NothingPlain),
}
