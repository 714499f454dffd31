//! The labels that are likeliest to be wrong.

use std::collections::{HashMap, HashSet};

use bronca_table::Table;

use crate::{Evaluation, Row};

pub struct DoubtedLabel<'a> {
    pub row: &'a Row,
    pub head: &'a str,
    pub label: bool,
    /// The mean over the systems, none of which learned from this row.
    pub probability: f64,
    /// A duplicate of the post that has the other label.
    pub conflict: Option<&'a Row>,
}

/// Those that a duplicate contradicts, and those that most systems do; the most doubtful first.
pub fn doubted(evaluation: &Evaluation) -> Vec<DoubtedLabel<'_>> {
    let Evaluation { rows, labels, systems, .. } = evaluation;
    // Several seeds may test a post.
    let mut seen = HashSet::new();
    let places = Vec::from_iter((0..rows.len()).filter(|&place| seen.insert(&rows[place].id)));
    // A row's own group may also hold other posts of its author.
    let texts =
        bronca_split::groups(&Vec::from_iter(places.iter().map(|&it| rows[it].text.as_str())));

    let mut doubted = Vec::new();
    for (head, name) in labels.task().heads().iter().enumerate() {
        let labelled = places
            .iter()
            .zip(&texts)
            .filter_map(|(&place, &text)| Some((place, text, labels.holds(place, head)?)));
        let copies: HashMap<_, _> =
            labelled.clone().map(|(place, text, label)| ((text, label), &rows[place])).collect();
        for (place, text, label) in labelled {
            let scores = systems.iter().map(|system| &system.scores);
            let dissent = scores.clone().filter(|it| it.verdicts[(place, head)] != label).count();
            let sum: f64 = scores.map(|it| it.probabilities[(place, head)]).sum();
            let conflict = copies.get(&(text, !label)).copied();
            // A row of classes is listed once, under the class that it was given.
            let is_listed = label || !labels.task().is_classes();
            if is_listed && (conflict.is_some() || 2 * dissent > systems.len()) {
                let (row, probability) = (&rows[place], sum / systems.len() as f64);
                doubted.push(DoubtedLabel { row, head: name, label, probability, conflict });
            }
        }
    }
    doubted.sort_by(|a, b| b.doubt().total_cmp(&a.doubt()));
    doubted
}

impl DoubtedLabel<'_> {
    /// One of two conflicting labels is surely wrong, so those come first.
    fn doubt(&self) -> f64 {
        (self.probability - f64::from(self.label)).abs() + f64::from(self.conflict.is_some())
    }
}

pub fn table(doubted: &[DoubtedLabel]) -> Table {
    let each = || doubted.iter();
    Table::new()
        .with_texts("id", each().map(|it| it.row.id.as_str()))
        .with_texts("text", each().map(|it| it.row.text.as_str()))
        .with_texts("head", each().map(|it| it.head))
        .with_column("label", each().map(|it| i8::from(it.label)))
        .with_column("probability", each().map(|it| it.probability))
        .with_column("conflicts_with", each().map(|it| it.conflict.map(|row| row.id.clone())))
}
