//! Recognises the columns of scores, and reads them as any format or spreadsheet left them.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use bronca_input::{PostColumn, Posts};
use bronca_task::{AGGRESSIVE, ScoreColumn, Task};

use crate::{FindingsError, pick};

const PROBABILITY: &str = "probability";
const CLASS: &str = "class";
/// Spreadsheets save a boolean in their own language.
const YES: [&str; 4] = ["true", "1", "1.0", "verdadero"];
const NO: [&str; 4] = ["false", "0", "0.0", "falso"];
/// In the review page's download, the sources of the labels that are not the model's.
const REVIEWERS: [&str; 2] = ["person", "file"];

/// One label or class, for every post.
#[derive(Clone, Default)]
pub struct HeadScores {
    pub probabilities: Vec<f32>,
    /// The model's verdicts.
    pub flagged: Vec<bool>,
    /// Those verdicts, but a reviewer's where there is one.
    pub holds: Vec<bool>,
}

/// Each field gives places among a batch's other columns.
pub struct ScoreColumns {
    pub task: Task,
    probabilities: Vec<usize>,
    /// One for each label, or one for all classes.
    verdicts: Vec<usize>,
    /// For each of `verdicts`, the review page's label and its source.
    reviews: Vec<Option<[usize; 2]>>,
}

/// A cell that no score could have filled.
pub struct BadCell {
    pub column: usize,
    pub row: usize,
    pub wanted: &'static str,
}

impl ScoreColumns {
    pub fn among(names: &[&str]) -> Option<Self> {
        let place = |wanted: &str| names.iter().position(|name| *name == wanted);
        let task = task_of(names)?;
        let (mut probabilities, mut verdicts) = (Vec::new(), Vec::new());
        for (name, column) in task.score_columns() {
            match column {
                ScoreColumn::Probability(_) => {
                    let is_main = name == format!("{PROBABILITY}_{AGGRESSIVE}");
                    probabilities.push(place(&name).or(place(PROBABILITY).filter(|_| is_main))?);
                }
                ScoreColumn::Verdict(_) | ScoreColumn::Class => verdicts.push(place(&name)?),
            }
        }
        let review = |(head, label): (usize, String)| {
            [label, task.column("label", head)].iter().find_map(|label| {
                Some([place(label)?, place(&label.replacen("label", "source", 1))?])
            })
        };
        let reviews = pick::label_columns(&task).into_iter().enumerate().map(review).collect();
        Some(Self { task, probabilities, verdicts, reviews })
    }

    /// Adds a batch to `heads`, and says how many of its posts were reviewed.
    pub fn read(
        &self,
        posts: &Posts,
        heads: &mut [HeadScores],
        blame: impl Fn(BadCell) -> FindingsError,
    ) -> Result<usize, FindingsError> {
        for (head, &column) in heads.iter_mut().zip(&self.probabilities) {
            for (row, value) in numbers(posts, column)?.into_iter().enumerate() {
                let bad = || blame(BadCell { column, row, wanted: "a number from 0 to 1" });
                let value = value.filter(|value| (0.0..=1.0).contains(value)).ok_or_else(bad)?;
                head.probabilities.push(value as f32);
            }
        }
        let wanted = if self.task.is_classes() { "one of the classes" } else { "true or false" };
        let mut is_reviewed = vec![false; posts.len()];
        for (at, (&column, &review)) in self.verdicts.iter().zip(&self.reviews).enumerate() {
            let reviews = self.reviews(posts, review)?;
            for (row, verdict) in self.answers(posts, column)?.into_iter().enumerate() {
                let verdict = verdict.ok_or_else(|| blame(BadCell { column, row, wanted }))?;
                is_reviewed[row] |= reviews[row].is_some();
                self.push(heads, at, verdict, reviews[row].unwrap_or(verdict));
            }
        }
        Ok(is_reviewed.into_iter().filter(|&is_reviewed| is_reviewed).count())
    }

    /// Keeps a post's two [answers](Self::answers) to one of the `verdicts`.
    fn push(&self, heads: &mut [HeadScores], at: usize, verdict: usize, reviewed: usize) {
        let push = |head: &mut HeadScores, yes: usize| {
            head.flagged.push(verdict == yes);
            head.holds.push(reviewed == yes);
        };
        match self.task.is_classes() {
            true => heads.iter_mut().enumerate().for_each(|(class, head)| push(head, class)),
            false => push(&mut heads[at], 1),
        }
    }

    fn reviews(
        &self,
        posts: &Posts,
        columns: Option<[usize; 2]>,
    ) -> Result<Vec<Option<usize>>, FindingsError> {
        let Some([label, source]) = columns else { return Ok(vec![None; posts.len()]) };
        let sources = posts.cells(PostColumn::Other(source))?;
        let answers = self.answers(posts, label)?.into_iter().zip(sources.iter().flatten());
        Ok(answers.map(|(answer, source)| answer.filter(|_| REVIEWERS.contains(&source))).collect())
    }

    /// For each post its class, or else 0 for no and 1 for yes.
    fn answers(&self, posts: &Posts, column: usize) -> Result<Vec<Option<usize>>, FindingsError> {
        let flags = posts.others.column(column).as_boolean_opt();
        if let Some(flags) = flags.filter(|_| !self.task.is_classes()) {
            return Ok(flags.iter().map(|flag| flag.map(usize::from)).collect());
        }
        let classes = self.task.heads();
        let answer = |cell: &str| {
            let is_among = |words: &[&str; 4]| words.iter().any(|it| it.eq_ignore_ascii_case(cell));
            match self.task.is_classes() {
                true => classes.iter().position(|class| class.eq_ignore_ascii_case(cell)),
                false => [NO, YES].iter().position(is_among),
            }
        };
        let cells = posts.cells(PostColumn::Other(column))?;
        Ok(cells.iter().flatten().map(|cell| answer(cell.trim())).collect())
    }
}

/// The task of the model that scored the file last, whose columns come first.
fn task_of(names: &[&str]) -> Option<Task> {
    let head = |name: &&'_ str| match name.strip_prefix(PROBABILITY)? {
        "" => Some(AGGRESSIVE.to_owned()),
        suffix => suffix.strip_prefix('_').map(str::to_owned),
    };
    let first = names.iter().position(|name| head(name).is_some())?;
    let is_earlier_models =
        |name: &&str| *name == PROBABILITY || name.starts_with("input_probability");
    let end = names[first + 1..].iter().position(is_earlier_models);
    let own = &names[first..end.map_or(names.len(), |end| first + 1 + end)];

    let has_verdict = |head: &String| names.contains(&head.as_str());
    let neighbours = Vec::from_iter(own.iter().map_while(head));
    if names.contains(&CLASS) && neighbours.len() > 1 && !neighbours.iter().all(has_verdict) {
        return Task::classes(neighbours).ok();
    }
    let labels = Vec::from_iter(own.iter().filter_map(head).filter(has_verdict));
    let is_ready = own[0] == PROBABILITY && labels == Task::ready().heads();
    if is_ready { Some(Task::ready()) } else { Task::labels(labels).ok() }
}

fn numbers(posts: &Posts, column: usize) -> Result<Vec<Option<f64>>, FindingsError> {
    let array = posts.others.column(column);
    if let Some(numbers) = array.as_primitive_opt::<Float64Type>() {
        return Ok(numbers.iter().collect());
    }
    // Much of the Spanish-speaking world saves a decimal comma.
    let number = |cell: &str| cell.parse().or_else(|_| cell.trim().replace(',', ".").parse()).ok();
    Ok(posts.cells(PostColumn::Other(column))?.iter().flatten().map(number).collect())
}
