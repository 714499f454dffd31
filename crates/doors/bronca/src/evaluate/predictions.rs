//! Another system's answers, from a table with a row for each id.

use std::collections::HashMap;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use bronca_input::{LabelNeed, PostColumn, PostReader, ReadOptions};
use bronca_report::{Row, System};
use bronca_task::{Labels, ScoreColumn, Scores, Task};

const FLAG: &str = "--predictions";
/// Where only a probability is given, a label holds from here up.
const THRESHOLD: f64 = 0.5;
/// What the verdict on a task's only label, or its class, may also be called.
const VERDICTS: &str = "verdict,prediction,predicted,pred";

#[derive(Clone)]
pub struct PredictionsFile {
    pub name: String,
    pub path: PathBuf,
}

impl FromStr for PredictionsFile {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts =
            text.split_once('=').filter(|(name, path)| !name.is_empty() && !path.is_empty());
        let (name, path) = parts.context("name the system too, as in beto=beto.csv")?;
        Ok(Self { name: name.to_owned(), path: path.into() })
    }
}

/// Each id's cells in the score columns that the file has.
struct Answers {
    columns: Vec<ScoreColumn>,
    by_id: HashMap<String, Vec<String>>,
}

impl PredictionsFile {
    /// Ids that are not among `rows` are passed over.
    pub fn read(&self, rows: &[Row], labels: &Labels) -> Result<System> {
        let read = || self.answers(labels.task())?.system(&self.name, rows, labels.task());
        read().with_context(|| format!("cannot use {FLAG} {}", self.path.display()))
    }

    fn answers(&self, task: &Task) -> Result<Answers> {
        let options = ReadOptions { text_column: Some("id".to_owned()), ..ReadOptions::default() };
        let reader = PostReader::open(&self.path, &options, LabelNeed::Ignored)?;
        let (columns, places): (_, Vec<_>) = score_columns(&reader, task)?.into_iter().unzip();
        let mut by_id = HashMap::new();
        for posts in reader {
            let posts = posts?;
            let cells =
                places.iter().map(|&place| posts.cells(place)).collect::<Result<Vec<_>, _>>()?;
            for (row, id) in posts.texts.iter().flatten().enumerate() {
                let own =
                    Vec::from_iter(cells.iter().map(|column| column.value(row).trim().to_owned()));
                let earlier = by_id.insert(id.trim().to_owned(), own.clone());
                ensure!(earlier.is_none_or(|it| it == own), "it has two answers for the id {id}");
            }
        }
        Ok(Answers { columns, by_id })
    }
}

/// Those of the task's that the file has.
fn score_columns(reader: &PostReader, task: &Task) -> Result<Vec<(ScoreColumn, PostColumn)>> {
    let mut found = Vec::new();
    for (name, column) in task.score_columns() {
        found.extend(reader.column(&name, FLAG)?.map(|place| (column, place)));
    }
    let verdict = if task.is_classes() { ScoreColumn::Class } else { ScoreColumn::Verdict(0) };
    if (task.is_classes() || task.width() == 1) && found.iter().all(|(it, _)| *it != verdict) {
        // Beside a probability, `label` is likelier the truth than a verdict.
        let names =
            if found.is_empty() { format!("{VERDICTS},label") } else { VERDICTS.to_owned() };
        found.extend(reader.column(&names, FLAG)?.map(|place| (verdict, place)));
    }
    Ok(found)
}

impl Answers {
    fn has(&self, column: ScoreColumn) -> bool {
        self.columns.contains(&column)
    }

    fn system(&self, name: &str, rows: &[Row], task: &Task) -> Result<System> {
        let heads = 0..task.width();
        let has_verdict =
            |head| self.has(ScoreColumn::Verdict(head)) || self.has(ScoreColumn::Class);
        let has_probability = |head| self.has(ScoreColumn::Probability(head));
        if let Some(head) = heads.clone().find(|&head| !has_verdict(head) && !has_probability(head))
        {
            let verdict = if task.is_classes() { "class" } else { &task.heads()[head] };
            bail!("it has neither a column {} nor {verdict}", task.column("probability", head));
        }

        let mut scores = Scores::blank(task, rows.len());
        for (place, Row { id, .. }) in rows.iter().enumerate() {
            for (&column, cell) in self.columns.iter().zip(self.cells_of(id)?) {
                set(&mut scores, place, column, cell).with_context(|| format!("at the id {id}"))?;
            }
            let likeliest = heads.clone().rev().max_by(|&a, &b| {
                scores.probabilities[(place, a)].total_cmp(&scores.probabilities[(place, b)])
            });
            for head in heads.clone() {
                let cell = (place, head);
                if !has_probability(head) {
                    scores.probabilities[cell] = scores.verdicts[cell].into();
                } else if !has_verdict(head) && task.is_classes() {
                    scores.verdicts[cell] = likeliest == Some(head);
                } else if !has_verdict(head) {
                    scores.verdicts[cell] = scores.probabilities[cell] >= THRESHOLD;
                }
            }
        }
        let has_probabilities = heads.clone().all(has_probability);
        Ok(System { has_probabilities, ..System::answering(name, scores) })
    }

    /// The rows of a test file with no ids are `test-1` and so on here, and 1 and so on to others.
    fn cells_of(&self, id: &str) -> Result<&[String]> {
        let cells = self.by_id.get(id.trim()).or_else(|| self.by_id.get(id.strip_prefix("test-")?));
        let cells =
            cells.with_context(|| format!("it lacks the id {id}, and needs every tested post"));
        Ok(cells?)
    }
}

fn set(scores: &mut Scores, row: usize, column: ScoreColumn, cell: &str) -> Result<()> {
    let number = match cell.to_lowercase().as_str() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        other => other.replace(',', ".").parse().ok(),
    };
    match column {
        ScoreColumn::Probability(head) => {
            let probability = number.filter(|number| (0.0..=1.0).contains(number));
            scores.probabilities[(row, head)] =
                probability.with_context(|| format!("{cell:?} is no probability from 0 to 1"))?;
        }
        ScoreColumn::Verdict(head) => {
            ensure!(
                [Some(0.0), Some(1.0)].contains(&number),
                "{cell:?} is no verdict: write 0 or 1"
            );
            scores.verdicts[(row, head)] = number == Some(1.0);
        }
        ScoreColumn::Class => scores.verdicts[(row, scores.task.head_named(cell)?)] = true,
    }
    Ok(())
}
