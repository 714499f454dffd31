/// The error of whichever step failed, in that step's own words.
#[derive(Debug, thiserror::Error)]
pub enum PipelineError {
    #[error("cannot read the microTC settings in {path}")]
    MicroTc { path: String, source: Box<dyn std::error::Error + Send + Sync> },
    #[error("two recipes are called {0}: give each once, and each file its own name")]
    SameName(String),
    #[error("recipe {0} is a part of itself: take it out of the recipes that it names")]
    Circle(String),
    #[error("recipe {0} stacks nothing: list recipes in stack.members")]
    NoMembers(String),
    #[error("distill.weight is {0}: give a number above 0 and up to 100")]
    LessonWeight(f64),
    #[error("recipe {0} cannot be a student: name one with [train-svm] and no search")]
    Student(String),
    #[error("a teacher needs posts besides the labelled ones: give them with --unlabelled")]
    NothingToTeach,
    #[error(transparent)]
    Teacher(#[from] bronca_model::ModelError),
    #[error("there are {texts} texts but {labels} labels: give one label for each text")]
    Lengths { texts: usize, labels: usize },
    #[error("the training was cancelled")]
    Cancelled,
    #[error(transparent)]
    Calibration(#[from] bronca_calibration::CalibrationError),
    #[error(transparent)]
    Recipe(#[from] bronca_recipe::RecipeError),
    #[error(transparent)]
    Classes(#[from] bronca_split::SplitError),
    #[error(transparent)]
    Search(#[from] bronca_search::TuningError),
    #[error(transparent)]
    Normalize(#[from] bronca_text::SettingsError),
    #[error(transparent)]
    Featurize(#[from] bronca_features::FeatureError),
    #[error(transparent)]
    Embed(#[from] bronca_vectors::TrainError),
    #[error(transparent)]
    Balance(#[from] bronca_resample::ResampleError),
    #[error(transparent)]
    Svm(#[from] bronca_svm::LinearError),
    #[error(transparent)]
    Network(#[from] bronca_rnn::NetworkError),
    #[error(transparent)]
    Hub(#[from] bronca_hub::HubError),
    #[error(transparent)]
    Encoder(#[from] bronca_encoder::EncoderError),
    #[error(transparent)]
    Artifact(#[from] bronca_artifact::ArtifactError),
}
