//! One label, or the classes, read from a column or from a file of its own.

use std::path::Path;

use arrow_array::{RecordBatch, StringArray};

use crate::columns::strings;
use crate::error::{Place, Problem, excerpt};
use crate::label_file::LabelFile;
use crate::labels::{LabelParser, Meaning, most_slips};
use crate::notes::Note;
use crate::rows::{Position, RawRows};

/// How the page's download marks a label that nobody has checked.
const BY_MODEL: &str = "model";

pub enum LabelCells {
    /// With the column that says who gave each label, in the page's download.
    Column {
        index: usize,
        source: Option<usize>,
    },
    File(LabelFile),
}

pub struct LabelColumn {
    /// 0 for classes.
    pub head: usize,
    /// That of the column or the file.
    pub name: String,
    pub cells: LabelCells,
    pub parser: LabelParser,
    by_model: u64,
    hard: u64,
    soft: u64,
    first_soft: Option<(Place, String)>,
}

impl LabelColumn {
    pub fn new(head: usize, name: &str, cells: LabelCells, parser: LabelParser) -> Self {
        let name = name.to_owned();
        Self { head, name, cells, parser, by_model: 0, hard: 0, soft: 0, first_soft: None }
    }

    /// A cell for each row, or nothing if a file of labels ends first.
    pub fn values(&mut self, rows: &RawRows) -> Result<Option<StringArray>, Problem> {
        let (values, source) = match &mut self.cells {
            LabelCells::File(file) => return file.labels_for(&rows.positions),
            LabelCells::Column { index, source } => (strings(rows.table.column(*index))?, *source),
        };
        let Some(source) = source else { return Ok(Some(values)) };
        let sources = strings(rows.table.column(source))?;
        let checked = values.iter().zip(sources.iter().flatten()).map(|(value, source)| {
            let is_verdict = source.trim().eq_ignore_ascii_case(BY_MODEL);
            self.by_model += u64::from(is_verdict);
            value.filter(|_| !is_verdict).unwrap_or_default()
        });
        Ok(Some(StringArray::from_iter_values(checked)))
    }

    /// The meanings, or the index of the first value that is unclear.
    pub fn parse(&mut self, values: &StringArray, rows: &RawRows) -> Result<Vec<Meaning>, usize> {
        let meanings = self.parser.parse(values)?;
        for (row, meaning) in meanings.iter().enumerate() {
            match meaning {
                Meaning::Degree(0.0 | 1.0) => self.hard += 1,
                Meaning::Degree(_) => {
                    self.soft += 1;
                    let place = self.place_of(rows.positions[row]);
                    self.first_soft.get_or_insert_with(|| (place, excerpt(values.value(row))));
                }
                _ => {}
            }
        }
        Ok(meanings)
    }

    /// Once all is read, tells a few stray fractions from soft labels.
    pub fn slip(&self) -> Option<Problem> {
        let are_few = self.soft <= most_slips(self.hard) && self.hard >= 4 * self.soft;
        let (place, value) = self.first_soft.clone().filter(|_| are_few)?;
        Some(Problem::StrayFraction { place, value, counts: self.parser.counts() })
    }

    pub fn place_of(&self, position: Position) -> Place {
        match &self.cells {
            LabelCells::File(file) => file.place_of(position),
            LabelCells::Column { .. } => position.place,
        }
    }

    pub fn blame(&self, problem: Problem) -> Problem {
        match &self.cells {
            LabelCells::File(file) => problem.in_file(&file.name),
            LabelCells::Column { .. } => {
                Problem::InColumn { column: self.name.clone(), problem: Box::new(problem) }
            }
        }
    }

    pub fn short_name(&self) -> String {
        match (&self.cells, Path::new(&self.name).file_name()) {
            (LabelCells::File(_), Some(name)) => name.display().to_string(),
            _ => self.name.clone(),
        }
    }

    pub fn describe(&self) -> String {
        match self.cells {
            LabelCells::File(_) => self.name.clone(),
            LabelCells::Column { .. } => format!("{:?}", self.name),
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let Self { by_model, soft, .. } = *self;
        let notes = [
            (by_model > 0).then(|| Note::ModelLabels { column: self.describe(), rows: by_model }),
            (soft > 0).then(|| Note::SoftLabels { column: self.describe(), rows: soft }),
            self.parser.ignores_positive().then(|| Note::PositiveUnused(self.describe())),
        ];
        notes.into_iter().flatten()
    }
}

/// Whether the column holds only what the page writes there, and shows that someone used the page.
pub fn are_page_sources(table: &RecordBatch, column: usize) -> bool {
    let Ok(values) = strings(table.column(column)) else { return false };
    let mut others = values.iter().flatten().filter(|value| *value != BY_MODEL).peekable();
    others.peek().is_some() && others.all(|value| ["person", "file"].contains(&value))
}
