use bronca_table::{Table, TableError};
use ndarray::{Array1, Array2, Axis};

use crate::{Labels, Task};

/// A classifier's raw answer, with a row for each post and a column for each head. The higher a
/// margin, the likelier its head.
pub type Margins = Array2<f32>;

/// A model's answer, with a row for each post and a column for each head.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    pub task: Task,
    pub probabilities: Array2<f64>,
    /// Of classes, exactly one in each row is true.
    pub verdicts: Array2<bool>,
}

/// One of the columns in which every door gives scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScoreColumn {
    Probability(usize),
    Verdict(usize),
    /// The name of the chosen class.
    Class,
}

impl Task {
    /// The columns of this task's scores, in order, by name.
    pub fn score_columns(&self) -> Vec<(String, ScoreColumn)> {
        let probability = |head| (self.column("probability", head), ScoreColumn::Probability(head));
        let verdict = |head: usize| (self.heads()[head].clone(), ScoreColumn::Verdict(head));
        let heads = 0..self.width();
        if self.is_classes() {
            let class = ("class".to_owned(), ScoreColumn::Class);
            return [class].into_iter().chain(heads.map(probability)).collect();
        }
        heads.flat_map(|head| [probability(head), verdict(head)]).collect()
    }
}

impl Scores {
    /// No head holds of any row, until the rows are [set](Self::set_rows).
    pub fn blank(task: &Task, rows: usize) -> Self {
        let shape = (rows, task.width());
        let (probabilities, verdicts) = (Array2::default(shape), Array2::default(shape));
        Self { task: task.clone(), probabilities, verdicts }
    }

    pub fn len(&self) -> usize {
        self.verdicts.nrows()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Puts the other's rows, in their order, at these places.
    pub fn set_rows(&mut self, places: impl IntoIterator<Item = usize>, other: &Self) {
        for (row, place) in places.into_iter().enumerate() {
            self.probabilities.row_mut(place).assign(&other.probabilities.row(row));
            self.verdicts.row_mut(place).assign(&other.verdicts.row(row));
        }
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            task: self.task.clone(),
            probabilities: self.probabilities.select(Axis(0), rows),
            verdicts: self.verdicts.select(Axis(0), rows),
        }
    }

    /// The first head that holds of a row.
    pub fn class(&self, row: usize) -> Option<&str> {
        let head = self.verdicts.row(row).iter().position(|&holds| holds)?;
        Some(&self.task.heads()[head])
    }

    /// The probabilities, as soft labels for another model to learn from.
    pub fn to_labels(&self) -> Labels {
        let mut labels = Labels::new(&self.task);
        for row in self.probabilities.rows() {
            labels.push(&Vec::from_iter(row.iter().map(|&probability| Some(probability as f32))));
        }
        labels
    }

    /// Has the task's [columns](Task::score_columns).
    pub fn to_table(&self) -> Table {
        let add = |table: Table, (name, column): (String, ScoreColumn)| match column {
            ScoreColumn::Probability(head) => {
                table.with_column(&name, self.probabilities.column(head).iter().copied())
            }
            ScoreColumn::Verdict(head) => {
                table.with_column(&name, self.verdicts.column(head).iter().copied())
            }
            ScoreColumn::Class => {
                table.with_texts(&name, (0..self.len()).map(|row| self.class(row).unwrap_or("")))
            }
        };
        self.task.score_columns().into_iter().fold(Table::new(), add)
    }

    /// With no verdict, from a table that needs none.
    pub fn from_probabilities(task: &Task, table: &Table) -> Result<Self, TableError> {
        let mut scores = Self::blank(task, table.rows());
        for (name, column) in task.score_columns() {
            let ScoreColumn::Probability(head) = column else { continue };
            let cells = Array1::from(table.column::<f64>(&name)?);
            if !cells.iter().all(|probability| (0.0..=1.0).contains(probability)) {
                return Err(TableError::WrongColumn(name));
            }
            scores.probabilities.column_mut(head).assign(&cells);
        }
        Ok(scores)
    }

    pub fn from_table(task: &Task, table: &Table) -> Result<Self, TableError> {
        let mut scores = Self::from_probabilities(task, table)?;
        for (name, column) in task.score_columns() {
            match column {
                ScoreColumn::Probability(_) => {}
                ScoreColumn::Verdict(head) => {
                    let cells = Array1::from(table.column::<bool>(&name)?);
                    scores.verdicts.column_mut(head).assign(&cells);
                }
                ScoreColumn::Class => {
                    for (row, class) in table.texts(&name)?.iter().flatten().enumerate() {
                        let head = task.head_named(class);
                        let head = head.map_err(|_| TableError::WrongColumn(name.clone()))?;
                        scores.verdicts[(row, head)] = true;
                    }
                }
            }
        }
        Ok(scores)
    }
}
