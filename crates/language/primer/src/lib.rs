//! Labelled posts that a model learns from beside its corpus, and is never tested on.
//!
//! A few thousand real posts show too few of the ways in which one rude word insults someone or
//! nobody. The primer shows more. All of it is model-written and model-labelled.
//!
//! They teach only labels with the names of the ready models' five. A task with none gets no posts.

mod relevance;

use bronca_fairness::{Kind, counterexamples};
use bronca_task::{Labels, Task};

pub use relevance::{Numbered, is_relevant};

const FILES: [&str; 4] = [
    include_str!("../../../../data/primer/swearing.tsv"),
    include_str!("../../../../data/primer/name-calling.tsv"),
    include_str!("../../../../data/primer/arguments.tsv"),
    include_str!("../../../../data/primer/wider.tsv"),
];

/// Attacks on groups are there so that no name comes to excuse an insult. At full weight, they
/// would teach the very bias that the harmless sentences are to undo.
const ATTACK_WEIGHT: f64 = 0.25;

/// Posts that are no part of the corpus. The three lists run parallel.
#[derive(Clone)]
pub struct ExtraPosts {
    pub texts: Vec<String>,
    pub labels: Labels,
    /// What each counts for, where a post of the corpus counts for 1.
    pub weights: Vec<f64>,
}

impl ExtraPosts {
    pub fn none(task: &Task) -> Self {
        Self { texts: Vec::new(), labels: Labels::new(task), weights: Vec::new() }
    }

    /// Posts in which the same rude words insult someone or nobody.
    pub fn primer(task: &Task) -> Self {
        let lines = FILES.into_iter().flat_map(|file| file.lines().skip(1));
        let rows = lines.map(|line| {
            let (labels, text) = line.rsplit_once('\t').expect("a post follows its labels");
            (text.to_owned(), labels.split('\t').map(|label| label == "1").collect(), 1.0)
        });
        Self::for_task(task, rows)
    }

    /// Sentences in which naming a group of people says nothing about whether they are aggressive.
    pub fn about_groups(task: &Task) -> Self {
        let rows = counterexamples().into_iter().map(|sentence| {
            let weight = if sentence.kind == Kind::Attack { ATTACK_WEIGHT } else { 1.0 };
            let is_aggressive = sentence.is_aggressive();
            let labels = vec![is_aggressive, sentence.kind == Kind::Attack];
            (sentence.text, labels, weight)
        });
        Self::for_task(task, rows)
    }

    /// Each row gives the first few of the ready models' labels, in their order.
    fn for_task(task: &Task, rows: impl Iterator<Item = (String, Vec<bool>, f64)>) -> Self {
        let heads = Vec::from_iter(Task::ready().heads().iter().map(|it| task.label_meaning(it)));
        let mut posts = Self::none(task);
        for (text, known, weight) in rows {
            let mut labels = vec![None; task.width()];
            for (head, holds) in heads.iter().zip(known) {
                head.iter().for_each(|&head| labels[head] = Some(f32::from(holds)));
            }
            if labels.iter().any(Option::is_some) {
                posts.labels.push(&labels);
                posts.texts.push(text);
                posts.weights.push(weight);
            }
        }
        posts
    }

    /// Adds the other's posts, each at `weight` times its own weight.
    pub fn add(&mut self, other: Self, weight: f64) {
        self.texts.extend(other.texts);
        self.labels.append(&other.labels);
        self.weights.extend(other.weights.iter().map(|own| own * weight));
    }
}
