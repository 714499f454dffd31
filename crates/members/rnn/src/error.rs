#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("train-rnn.{key} is {value}: it must be {allowed}")]
    Setting { key: &'static str, value: String, allowed: String },
    #[error("the word vectors have {found} dimensions: give vectors of 1 to {most}")]
    Dimensions { found: usize, most: usize },
    #[error(
        "the word vectors have {found} dimensions but the network reads {expected}: \
         use the vectors that it was trained with"
    )]
    WrongVectors { found: usize, expected: usize },
    #[error("text {text} names word {word}, but there are {words} vectors: encode the texts again")]
    UnknownWord { text: usize, word: u32, words: usize },
    #[error(
        "there are {texts} texts, {labels} labels and {groups} groups: give one of each for every row"
    )]
    Lengths { texts: usize, labels: usize, groups: usize },
    #[error(transparent)]
    Synthetic(#[from] bronca_resample::ResampleError),
    #[error("no validation rows can be held out: {0}")]
    Split(#[from] bronca_split::SplitError),
    #[error(transparent)]
    Calibration(#[from] bronca_calibration::CalibrationError),
    #[error(
        "the loss stopped being finite at step {step}: lower train-rnn.learning_rate, \
         and check the word vectors"
    )]
    Diverged { step: u64 },
    #[error("text {0} has no finite score: check the word vectors, or train the model again")]
    Score(usize),
    #[error("{0}")]
    Tensors(String),
    #[error(transparent)]
    Cuda(#[from] bronca_cuda::CudaError),
    #[error(
        "{device} differs from the CPU's f32 path by {error:.1e} in a test network's {what}: \
         use another device, and report this"
    )]
    SelfCheck { device: String, what: &'static str, error: f64 },
    #[error(transparent)]
    Compute(#[from] bronca_compute::ComputeError),
    #[error(transparent)]
    Stopped(bronca_task::Failure),
}
