use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The name of a task's only label.
pub const AGGRESSIVE: &str = "aggressive";

const READY: [&str; 5] = [AGGRESSIVE, "hate", "threat", "sexual", "vulgar"];
/// Hate, threats and sexual harassment are all aggressive.
const READY_IMPLICATIONS: [(usize, usize); 3] = [(1, 0), (2, 0), (3, 0)];

/// A column with more distinct values than this holds something other than classes.
const MOST_HEADS: usize = 100;
/// A label's verdicts stand beside these columns, under its own name.
const RESERVED: [&str; 4] = ["id", "text", "probability", "explanation"];

/// What a model tells of a post: labels that each hold or not, or classes of which one does.
/// Clones share their names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Described", into = "Described")]
pub struct Task {
    heads: Arc<[String]>,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Labels,
    Classes,
    /// The labels of the ready models, whose meanings are known.
    Ready,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TaskError {
    #[error("there are {found} {what}: give from {least} to {MOST_HEADS}")]
    Count { what: &'static str, found: usize, least: usize },
    #[error("`{0}` is named twice: name each once")]
    Repeated(String),
    #[error("a label cannot be called `{0}`, as its scores would have no column: rename it")]
    Reserved(String),
    #[error("there is no label `{name}`: choose from {known}")]
    Unknown { name: String, known: String },
}

impl Default for Task {
    /// One label.
    fn default() -> Self {
        Self { heads: Arc::new([AGGRESSIVE.to_owned()]), form: Form::Labels }
    }
}

impl Task {
    /// A label that stands alone is called `aggressive`, whatever its column was.
    pub fn labels(names: impl IntoIterator<Item: Into<String>>) -> Result<Self, TaskError> {
        let heads = distinct(names, "labels", 1)?;
        if heads.len() == 1 {
            return Ok(Self::default());
        }
        let is_taken = |name: &&String| {
            name.is_empty() || RESERVED.contains(&name.as_str()) || name.starts_with("probability_")
        };
        match heads.iter().find(is_taken) {
            Some(name) => Err(TaskError::Reserved(name.clone())),
            None => Ok(Self { heads, form: Form::Labels }),
        }
    }

    pub fn classes(names: impl IntoIterator<Item: Into<String>>) -> Result<Self, TaskError> {
        Ok(Self { heads: distinct(names, "classes", 2)?, form: Form::Classes })
    }

    /// The five labels that data/labels.md defines.
    pub fn ready() -> Self {
        Self { heads: READY.map(str::to_owned).into(), form: Form::Ready }
    }

    pub fn heads(&self) -> &[String] {
        &self.heads
    }

    /// The number of heads.
    pub fn width(&self) -> usize {
        self.heads.len()
    }

    /// Whether exactly one head holds of each post.
    pub fn is_classes(&self) -> bool {
        self.form == Form::Classes
    }

    /// Pairs of a label and one that holds wherever it does.
    pub fn implications(&self) -> &'static [(usize, usize)] {
        if self.form == Form::Ready { &READY_IMPLICATIONS } else { &[] }
    }

    pub fn head_named(&self, name: &str) -> Result<usize, TaskError> {
        let unknown = || TaskError::Unknown { name: name.to_owned(), known: self.heads.join(", ") };
        self.heads.iter().position(|head| head == name).ok_or_else(unknown)
    }

    /// The label that means what bronca means by `meaning`, such as [`AGGRESSIVE`]. A class never
    /// does, since it also says that no other class holds.
    pub fn label_meaning(&self, meaning: &str) -> Option<usize> {
        let found = self.heads.iter().position(|head| head.eq_ignore_ascii_case(meaning));
        found.filter(|_| !self.is_classes())
    }

    /// The name of a head's column of some value: `STEM_HEAD`, or just `STEM` for a lone label
    /// and for the ready models' `aggressive`.
    pub fn column(&self, stem: &str, head: usize) -> String {
        let stands_for_all = self.width() == 1 || (self.form == Form::Ready && head == 0);
        if stands_for_all { stem.to_owned() } else { format!("{stem}_{}", self.heads[head]) }
    }

    /// What messages call the posts of which a head holds, or the others.
    pub fn side(&self, head: usize, holds: bool) -> String {
        let name = &self.heads[head];
        if holds { name.clone() } else { format!("non-{name}") }
    }
}

fn distinct(
    names: impl IntoIterator<Item: Into<String>>,
    what: &'static str,
    least: usize,
) -> Result<Arc<[String]>, TaskError> {
    let names: Arc<[String]> = names.into_iter().map(Into::into).collect();
    if !(least..=MOST_HEADS).contains(&names.len()) {
        return Err(TaskError::Count { what, found: names.len(), least });
    }
    match names.iter().enumerate().find(|&(at, name)| names[..at].contains(name)) {
        Some((_, name)) => Err(TaskError::Repeated(name.clone())),
        None => Ok(names),
    }
}

/// A task as files hold it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Described {
    Labels(Vec<String>),
    Classes(Vec<String>),
    Ready,
}

impl From<Task> for Described {
    fn from(task: Task) -> Self {
        let names = task.heads.to_vec();
        match task.form {
            Form::Labels => Self::Labels(names),
            Form::Classes => Self::Classes(names),
            Form::Ready => Self::Ready,
        }
    }
}

impl TryFrom<Described> for Task {
    type Error = TaskError;

    fn try_from(described: Described) -> Result<Self, TaskError> {
        match described {
            Described::Labels(names) => Self::labels(names),
            Described::Classes(names) => Self::classes(names),
            Described::Ready => Ok(Self::ready()),
        }
    }
}
