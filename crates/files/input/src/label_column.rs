//! One label, or the classes, read from a column or from a file of its own.

use std::path::Path;

use arrow_array::{RecordBatch, StringArray};

use crate::columns::strings;
use crate::error::{Place, Problem, excerpt};
use crate::label_file::LabelFile;
use crate::label_lists::{Answer, ListReading, lists};
use crate::labels::{LabelParser, Meaning, agree, most_slips};
use crate::notes::Note;
use crate::rows::{Position, RawRows};

/// How the page's download marks a label that nobody has checked.
const BY_MODEL: &str = "model";
/// Where Prodigy lists the options that were chosen.
pub const CHOICES: &str = "accept";

pub enum LabelCells {
    Column(LabelPlace),
    File(LabelFile),
}

/// A column of labels, and those that bear on what its cells mean.
#[derive(Clone, Copy)]
pub struct LabelPlace {
    pub index: usize,
    /// In the page's download: who gave each label, and what the model said.
    pub source: Option<usize>,
    pub verdict: Option<usize>,
    /// Prodigy's: whether the label was accepted.
    pub answer: Option<usize>,
}

pub struct LabelColumn {
    /// 0 for classes.
    pub head: usize,
    /// That of the column or the file.
    pub name: String,
    pub cells: LabelCells,
    pub parser: LabelParser,
    pub lists: ListReading,
    by_model: u64,
    hard: u64,
    soft: u64,
    first_soft: Option<(Place, String)>,
}

impl LabelColumn {
    pub fn new(head: usize, name: &str, cells: LabelCells, parser: LabelParser) -> Self {
        let name = name.to_owned();
        let lists = ListReading::default();
        Self { head, name, cells, parser, lists, by_model: 0, hard: 0, soft: 0, first_soft: None }
    }

    /// A cell for each row, or nothing if a file of labels ends first.
    pub fn values(&mut self, rows: &RawRows) -> Result<Option<StringArray>, Problem> {
        let place = match &mut self.cells {
            LabelCells::File(file) => return file.labels_for(&rows.positions),
            LabelCells::Column(place) => *place,
        };
        let column = rows.table.column(place.index);
        let values = match lists(column)? {
            Some(lists) => self.lists.values(&lists, &self.parser, place.answer.is_some()),
            None => strings(column)?,
        };
        let cells =
            |index: Option<usize>| index.map(|it| strings(rows.table.column(it))).transpose();
        let Some(sources) = cells(place.source)? else { return Ok(Some(values)) };
        let verdicts = cells(place.verdict)?;
        let checked = values.iter().flatten().enumerate().map(|(row, value)| {
            // Whoever mends a label in a spreadsheet leaves its source as it was.
            let is_mended = || verdicts.as_ref().is_some_and(|it| !agree(it.value(row), value));
            let is_verdict =
                sources.value(row).trim().eq_ignore_ascii_case(BY_MODEL) && !is_mended();
            self.by_model += u64::from(is_verdict);
            if is_verdict { "" } else { value }
        });
        Ok(Some(StringArray::from(Vec::from_iter(checked))))
    }

    /// The problem with the first unclear value, for a look ahead that counts nothing.
    pub fn first_unclear(mut self, rows: &RawRows) -> Option<Problem> {
        let values = self.values(rows).ok()??;
        let row = self.parser.parse(&values).err()?;
        Some(self.blame(self.parser.unclear(rows.positions[row].place, values.value(row))))
    }

    /// The meanings, or the index of the first value that is unclear.
    pub fn parse(&mut self, values: &StringArray, rows: &RawRows) -> Result<Vec<Meaning>, usize> {
        let mut meanings = self.parser.parse(values)?;
        if let LabelCells::Column(LabelPlace { index, answer: Some(answer), .. }) = self.cells
            && let Ok(answers) = strings(rows.table.column(answer))
        {
            // A rejected choice among several says nothing of any.
            let is_choice = rows.table.schema_ref().field(index).name() == CHOICES;
            for (row, meaning) in meanings.iter_mut().enumerate() {
                let answer = match Answer::of(answers.value(row)) {
                    Some(Answer::Reject) if is_choice => Answer::Ignore,
                    // A row that came from elsewhere has no answer.
                    None if answers.value(row).is_empty() => Answer::Accept,
                    answer => answer.unwrap_or(Answer::Ignore),
                };
                *meaning = answer.applied_to(*meaning, values.value(row));
            }
        }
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
            LabelCells::Column(_) => position.place,
        }
    }

    pub fn blame(&self, problem: Problem) -> Problem {
        match &self.cells {
            LabelCells::File(file) => problem.in_file(&file.name),
            LabelCells::Column(_) => {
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
            LabelCells::Column(_) => format!("{:?}", self.name),
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let Self { by_model, soft, .. } = *self;
        let notes = [
            (by_model > 0).then(|| Note::ModelLabels { column: self.describe(), rows: by_model }),
            (soft > 0).then(|| Note::SoftLabels { column: self.describe(), rows: soft }),
            self.parser.ignores_positive().then(|| Note::PositiveUnused(self.describe())),
            self.lists.note(),
        ];
        notes.into_iter().flatten()
    }
}

/// Whether the column holds only what the page writes there, and shows that someone used the page.
pub fn are_page_sources(table: &RecordBatch, column: usize) -> bool {
    let Ok(values) = strings(table.column(column)) else { return false };
    let mut others =
        values.iter().flatten().filter(|value| !["", BY_MODEL].contains(value)).peekable();
    others.peek().is_some() && others.all(|value| ["person", "file"].contains(&value))
}
