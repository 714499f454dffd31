//! Reads each batch's labels. An unclear one stops the run only if the labels matter to it.

use std::sync::Arc;

use arrow_array::{RecordBatch, StringArray};
use bronca_task::Labels;

use super::PostReader;
use crate::columns::Chooser;
use crate::error::Problem;
use crate::label_column::LabelCells;
use crate::labels::{Meaning, require_positives};
use crate::notes::Note;
use crate::rows::{Position, RawRows, with_column};

impl PostReader {
    /// Gives up unclear labels before any is handed on.
    pub(super) fn try_labels(&mut self, first: &RawRows) -> Result<(), Problem> {
        if !self.request.matters(&self.options) {
            let chooser = Chooser::new(&first.table, &self.options);
            let trials =
                self.request.columns(&chooser, self.text, &self.options).unwrap_or_default();
            if let Some(problem) = trials.into_iter().find_map(|it| it.first_unclear(first)) {
                self.give_up_labels(problem)?;
            }
        }
        Ok(())
    }

    /// Labels from a file of their own also become a column of `others`.
    pub(super) fn read_labels(
        &mut self,
        rows: &RawRows,
        others: &mut RecordBatch,
    ) -> Result<Labels, Problem> {
        let mut meanings = Vec::new();
        while meanings.len() < self.labels.len() {
            let at = meanings.len();
            let values = self.label_values(at, rows)?;
            if matches!(self.labels[at].cells, LabelCells::File(_)) {
                *others = with_column(others, "label", Arc::new(values.clone()))?;
            }
            match self.labels[at].parse(&values, rows) {
                Ok(parsed) => meanings.push(parsed),
                Err(row) => self.unclear_label(at, values.value(row), rows.positions[row])?,
            }
        }
        Ok(self.gather(&meanings, rows.positions.len()))
    }

    /// What only the whole file shows.
    pub(super) fn check_labels(&mut self) -> Result<(), Problem> {
        self.require_label_count()?;
        let slip = self.labels.iter().find_map(|column| Some(column.blame(column.slip()?)));
        if let Some(problem) = slip.filter(|_| !self.options.soft_labels) {
            self.give_up_labels(problem)?;
        }
        if self.options.is_one_of_several {
            return Ok(());
        }
        let parsers = Vec::from_iter(self.labels.iter().map(|column| &column.parser));
        require_positives(&parsers).map_err(|(blamed, problem)| self.labels[blamed].blame(problem))
    }

    fn require_label_count(&mut self) -> Result<(), Problem> {
        self.labels.iter_mut().try_for_each(|column| match &mut column.cells {
            LabelCells::File(file) => file.require_count(self.rows_seen),
            LabelCells::Column(_) => Ok(()),
        })
    }

    /// Puts the meanings of each column of labels under their head.
    fn gather(&mut self, meanings: &[Vec<Meaning>], rows: usize) -> Labels {
        let task = &self.request.task;
        let (mut labels, mut degrees) = (Labels::new(task), vec![None; task.width()]);
        for row in 0..rows {
            let mut class = None;
            for (column, meanings) in self.labels.iter().zip(meanings) {
                (degrees[column.head], class) = match meanings[row] {
                    Meaning::Degree(degree) => (Some(degree), None),
                    Meaning::Class(class) => (None, Some(class)),
                    Meaning::Unlabelled | Meaning::Unclear => (None, None),
                };
            }
            if self.request.finds_classes {
                self.classes.push(class);
            }
            match task.is_classes() {
                true => labels.push_class(class.map(usize::from)),
                false => labels.push(&degrees),
            }
        }
        labels
    }

    fn label_values(&mut self, at: usize, rows: &RawRows) -> Result<StringArray, Problem> {
        if let Some(values) = self.labels[at].values(rows)? {
            return Ok(values);
        }
        // The labels ran out. The message needs the number of posts.
        while self.next_rows()?.is_some() {}
        self.require_label_count()?;
        Ok(StringArray::new_null(rows.positions.len()))
    }

    fn unclear_label(&mut self, at: usize, value: &str, position: Position) -> Result<(), Problem> {
        // The rest of the column is counted, so that the user sees all its values at once.
        while self.request.matters(&self.options)
            && let Ok(Some(rows)) = self.next_rows()
            && let Ok(Some(values)) = self.labels[at].values(&rows)
        {
            self.labels[at].parser.parse(&values).ok();
        }
        let column = &self.labels[at];
        self.give_up_labels(column.blame(column.parser.unclear(column.place_of(position), value)))
    }

    /// Goes on without labels, unless they matter.
    fn give_up_labels(&mut self, problem: Problem) -> Result<(), Problem> {
        if self.request.matters(&self.options) {
            return Err(problem);
        }
        self.labels.clear();
        self.notes.push(Note::LabelsUnused(problem.to_string()));
        Ok(())
    }
}
