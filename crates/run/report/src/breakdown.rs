//! The results again, for each value of a column and for each amount of training posts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::standing::{Figures, correct, rank};
use crate::{Evaluation, LearningPoint};

/// The rarer values of a column with more than these are pooled.
const MOST_VALUES: usize = 40;
const POOLED: &str = "(all other values)";

/// How one system did on the rows with one value.
pub struct Slice {
    pub column: String,
    pub value: String,
    /// With the first seed that tested any.
    pub rows: usize,
    pub figures: Figures,
}

/// How one system did after learning from so many posts.
pub struct Progress {
    pub training_posts: usize,
    pub figures: Figures,
}

/// Column by column, the commonest value first. All are compared with the same baseline.
pub fn slices(evaluation: &Evaluation, baseline: &str) -> Vec<Slice> {
    let mut slices = Vec::new();
    for (place, column) in evaluation.question.columns.iter().enumerate() {
        let first = slices.len();
        for (value, rows) in rows_by_value(evaluation, place) {
            let mut part = evaluation.select(&rows);
            part.question.baseline = Some(baseline.to_owned());
            let rows = part.rows_by_seed()[0].len();
            slices.extend(rank(&part).into_iter().map(|standing| Slice {
                column: column.clone(),
                value: value.to_owned(),
                rows,
                figures: standing.figures,
            }));
        }
        correct(slices[first..].iter_mut().map(|slice| &mut slice.figures));
    }
    slices
}

fn rows_by_value(evaluation: &Evaluation, column: usize) -> Vec<(&str, Vec<usize>)> {
    let mut by_value = BTreeMap::<&str, Vec<usize>>::new();
    for (place, row) in evaluation.rows.iter().enumerate() {
        by_value.entry(row.cells[column].trim()).or_default().push(place);
    }
    let mut by_value = Vec::from_iter(by_value);
    by_value.sort_by_key(|(_, rows)| Reverse(rows.len()));
    if by_value.len() > MOST_VALUES {
        let mut rest = Vec::from_iter(by_value.drain(MOST_VALUES - 1..).flat_map(|(_, rows)| rows));
        rest.sort_unstable();
        by_value.push((POOLED, rest));
    }
    by_value
}

/// System by system, from the fewest posts up.
pub fn learning(evaluation: &Evaluation) -> Vec<Progress> {
    let mut alone = evaluation.select(&Vec::from_iter(0..evaluation.rows.len()));
    let mut all = Vec::new();
    for system in &evaluation.systems {
        for LearningPoint { training_posts, scores } in &system.learning {
            alone.systems = vec![system.with_scores(scores.clone())];
            let figures = rank(&alone).remove(0).figures;
            all.push(Progress { training_posts: *training_posts, figures });
        }
    }
    all
}
