use std::collections::BTreeMap;

use bronca_artifact::{Labelled, Origin, Roles, Split};
use bronca_fairness::{PassRate, Rate};
use bronca_member::Evidence;
use bronca_task::{Labels, Scores};
use serde::Serialize;

/// Several systems' answers on the same rows, none of which they learnt from.
#[derive(Clone, Debug)]
pub struct Evaluation {
    pub rows: Vec<Row>,
    /// Of those rows. One that lacks a label is left out of that head only.
    pub labels: Labels,
    pub systems: Vec<System>,
    pub run: Run,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub id: String,
    pub text: String,
    /// Shared by duplicates and retweets.
    pub group: u32,
    /// The fold that tested this row, in cross-validation.
    pub fold: Option<u32>,
}

impl Row {
    /// `ids` and `texts` are those of the whole corpus.
    pub fn all(tested: &Labelled, ids: &[String], texts: &[String]) -> Vec<Self> {
        let row = |(&row, &group): (&usize, &u32)| Self {
            id: ids[row].clone(),
            text: texts[row].clone(),
            group,
            fold: None,
        };
        tested.rows.iter().zip(&tested.groups).map(row).collect()
    }
}

#[derive(Clone, Debug)]
pub struct System {
    /// A paper's recipe is known by this name, and gets its published figure.
    pub name: String,
    /// The settings that it was trained with, as TOML.
    pub recipe: String,
    pub scores: Scores,
    /// Of its first model. The page shows the strongest terms of each sign.
    pub evidence: Evidence,
    /// One for each fit, if it searches.
    pub searches: Vec<SearchRecord>,
    /// How it did on the built-in sentences about groups, if it was asked.
    pub fairness: Vec<Rate>,
    /// How it did on the built-in suite of behaviours, if it was asked.
    pub behaviours: Vec<PassRate>,
}

#[derive(Clone, Debug, Default)]
pub struct SearchRecord {
    /// Each trial's score in order; `None` for one that failed.
    pub trials: Vec<Option<f64>>,
    /// Each searched setting, with the value that won.
    pub winner: Vec<(String, String)>,
    pub winning_score: Option<f64>,
    pub out_of_time: bool,
}

/// What it takes to repeat an evaluation.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    /// The files that the posts came from, and the labels that were read from them.
    pub source: String,
    pub seed: u64,
    /// How the rows were split, as a phrase: "10-fold cross-validation".
    pub split: String,
    /// Checksums, by kind.
    pub inputs: BTreeMap<String, String>,
    pub version: String,
    /// Whether the corpus is the built-in, model-written sample.
    pub is_sample: bool,
}

impl Run {
    /// Without `folds`, the corpus's test rows were tested.
    pub fn new(origin: &Origin, source: String, roles: &Roles, folds: Option<usize>) -> Self {
        let trained = roles.labelled(Split::Train).rows.len();
        let split = match folds {
            Some(folds) => format!("{folds}-fold cross-validation"),
            None => format!("held out from training on {trained} others"),
        };
        Self {
            source,
            seed: origin.seed.unwrap_or_default(),
            split,
            inputs: origin.inputs.clone(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            is_sample: origin.sample,
        }
    }
}
