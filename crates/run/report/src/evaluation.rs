use std::collections::BTreeMap;

use bronca_artifact::{Labelled, Origin, Roles, Split};
use bronca_fairness::{PassRate, Rate};
use bronca_member::Evidence;
use bronca_metrics::Metric;
use bronca_task::{Labels, Scores, Task};
use ndarray::Axis;
use serde::Serialize;

use crate::ReportError;

/// Several systems' answers on the same rows, none of which they learnt from.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// Those of each seed, one seed after another.
    pub rows: Vec<Row>,
    /// Of those rows. One that lacks a label is left out of that head only.
    pub labels: Labels,
    pub systems: Vec<System>,
    pub run: Run,
    pub question: Question,
}

/// What is compared, and with what.
#[derive(Clone, Debug, Default)]
pub struct Question {
    pub metric: Metric,
    /// A system's name. Without one, each system is compared with the best.
    pub baseline: Option<String>,
    /// The columns that the results are also split by.
    pub columns: Vec<String>,
}

impl Evaluation {
    /// The same systems on some of the rows.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let system = |system: &System| system.with_scores(system.scores.select(rows));
        Self {
            rows: rows.iter().map(|&row| self.rows[row].clone()).collect(),
            labels: self.labels.select(rows),
            systems: self.systems.iter().map(system).collect(),
            run: self.run.clone(),
            question: self.question.clone(),
        }
    }

    /// The places of each seed's rows.
    pub(crate) fn rows_by_seed(&self) -> Vec<Vec<usize>> {
        let places = Vec::from_iter(0..self.rows.len());
        let by_seed = places.chunk_by(|&a, &b| self.rows[a].seed == self.rows[b].seed);
        by_seed.map(<[_]>::to_vec).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    pub id: String,
    pub text: String,
    /// Shared by duplicates and retweets.
    pub group: u32,
    /// The fold that tested this row, in cross-validation.
    pub fold: Option<u32>,
    pub seed: u64,
    /// Its value in each of [`Question::columns`].
    pub cells: Vec<String>,
}

impl Row {
    /// `ids` and `texts` are those of the whole corpus.
    pub fn all(tested: &Labelled, ids: &[String], texts: &[String], seed: u64) -> Vec<Self> {
        let row = |(&row, &group): (&usize, &u32)| Self {
            id: ids[row].clone(),
            text: texts[row].clone(),
            group,
            fold: None,
            seed,
            cells: Vec::new(),
        };
        tested.rows.iter().zip(&tested.groups).map(row).collect()
    }
}

#[derive(Clone, Debug)]
pub struct System {
    /// A paper's recipe is known by this name, and gets its published figure.
    pub name: String,
    /// The settings that it was trained with, as TOML. Empty if they are not known.
    pub recipe: String,
    /// The keys of a grid that apply to it, with its values.
    pub varied: Vec<(String, String)>,
    pub scores: Scores,
    /// If not, its probabilities only repeat its verdicts.
    pub has_probabilities: bool,
    /// How it did with fewer training posts, and lastly with all.
    pub learning: Vec<LearningPoint>,
    /// Of its first model. The page shows the strongest terms of each sign.
    pub evidence: Evidence,
    /// One for each fit, if it searches.
    pub searches: Vec<SearchRecord>,
    /// How it did on the built-in sentences about groups, if it was asked.
    pub fairness: Vec<Rate>,
    /// How it did on the built-in suite of behaviours, if it was asked.
    pub behaviours: Vec<PassRate>,
}

impl System {
    /// One of which nothing but its answers is known.
    pub fn answering(name: &str, scores: Scores) -> Self {
        Self {
            name: name.to_owned(),
            recipe: String::new(),
            varied: Vec::new(),
            scores,
            has_probabilities: true,
            learning: Vec::new(),
            evidence: Evidence::default(),
            searches: Vec::new(),
            fairness: Vec::new(),
            behaviours: Vec::new(),
        }
    }

    /// Keeps the heads that `task` names, in its order.
    pub fn for_task(mut self, task: &Task) -> Result<Self, ReportError> {
        let own = &self.scores.task;
        let is_alike = own.is_classes() == task.is_classes()
            && (!task.is_classes() || own.width() == task.width());
        let heads = task.heads().iter().map(|name| own.head_named(name).ok());
        let heads = heads.collect::<Option<Vec<_>>>().filter(|_| is_alike);
        let heads = heads.ok_or_else(|| ReportError::OtherTask(self.name.clone()))?;

        for term in &mut self.evidence.terms {
            term.weights = heads.iter().map(|&head| term.weights[head]).collect();
        }
        let probabilities = self.scores.probabilities.select(Axis(1), &heads);
        let verdicts = self.scores.verdicts.select(Axis(1), &heads);
        Ok(Self { scores: Scores { task: task.clone(), probabilities, verdicts }, ..self })
    }

    pub(crate) fn value_of(&self, key: &str) -> Option<&String> {
        self.varied.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    pub(crate) fn with_scores(&self, scores: Scores) -> Self {
        Self { has_probabilities: self.has_probabilities, ..Self::answering(&self.name, scores) }
    }
}

#[derive(Clone, Debug)]
pub struct LearningPoint {
    /// The mean over the fits.
    pub training_posts: usize,
    pub scores: Scores,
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
    /// The first, if there are several.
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
    pub fn held_out(roles: &Roles) -> String {
        format!("held out from training on {} others", roles.labelled(Split::Train).rows.len())
    }

    pub fn new(origin: &Origin, source: String, split: String) -> Self {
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
