use serde::Serialize;

/// Several systems' answers on the same rows, none of which they learnt from.
#[derive(Clone, Debug, Default)]
pub struct Evaluation {
    pub rows: Vec<Row>,
    pub systems: Vec<System>,
    pub run: Run,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub id: String,
    pub text: String,
    pub label: bool,
    /// Shared by duplicates and retweets.
    pub group: u32,
    /// The fold that tested this row, in cross-validation.
    pub fold: Option<u32>,
}

/// `features`, `epochs`, `trials` and `fairness` stay empty where a system has none.
#[derive(Clone, Debug, Default)]
pub struct System {
    /// A paper's recipe is known by this name, and gets its published figure.
    pub name: String,
    /// The recipe as TOML, with every override applied.
    pub recipe: String,
    /// One for each row.
    pub probabilities: Vec<f64>,
    /// One for each row: whether the system called it aggressive.
    pub decisions: Vec<bool>,
    /// Any number, in any order: the page shows the strongest of each sign.
    pub features: Vec<Feature>,
    pub epochs: Vec<Epoch>,
    /// The settings search's score for each trial in order; `None` for one that failed.
    pub trials: Vec<Option<f64>>,
    /// How it did on the built-in sentences about groups.
    pub fairness: Vec<Rate>,
}

/// The share of some sentences that a system called aggressive.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rate {
    /// Its name in the table of results.
    pub column: &'static str,
    pub heading: &'static str,
    pub sentences: usize,
    pub flagged: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Feature {
    pub term: String,
    pub family: String,
    /// Positive towards aggressive.
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Epoch {
    pub loss: f64,
    pub validation_loss: f64,
}

/// What it takes to repeat an evaluation.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Run {
    pub seed: u64,
    /// How the rows were split, as a phrase: "10-fold cross-validation".
    pub split: String,
    pub inputs: Vec<Input>,
    pub version: String,
    /// Whether the corpus is the built-in, model-written sample.
    pub is_sample: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Input {
    pub name: String,
    pub hash: String,
}
