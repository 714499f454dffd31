//! Training.

use std::path::PathBuf;

use bronca_input::WordTable;
use bronca_pipeline::Start;
use bronca_recipe::Setting;
use bronca_task::{Labels, Task};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::running::{Threads, observed};
use crate::texts::Texts;
use crate::value_error;

/// The fields of a `bronca.Classifier` that shape a fit.
#[derive(FromPyObject)]
pub struct Choices {
    recipe: Option<PathBuf>,
    start_from: Option<PathBuf>,
    words: Option<PathBuf>,
    seed: u64,
    device: String,
    threads: Threads,
}

/// The fields of a `bronca._targets.Targets` that a fit reads.
#[derive(FromPyObject)]
pub struct Targets {
    heads: Vec<String>,
    is_classes: bool,
    /// A row for each post, with NaN for a gap.
    values: Vec<Vec<f32>>,
}

impl Targets {
    fn labels_of(&self, rows: &[usize], start: Option<&Start>) -> PyResult<Labels> {
        let heads = &self.heads;
        let task = if self.is_classes { Task::classes(heads) } else { Task::labels(heads) };
        let task = task.map_err(value_error)?;
        // Names alone do not tell the ready models' task.
        let started = start.map(Start::task).filter(|started| started.heads() == heads);
        let mut labels = Labels::new(started.unwrap_or(&task));
        let known = |&value: &f32| Some(value).filter(|value| !value.is_nan());
        for &row in rows {
            labels.push(&Vec::from_iter(self.values[row].iter().map(known)));
        }
        Ok(labels)
    }
}

/// Writes a model to `out`, from the rows that have a text. Returns a warning if it is of no use.
#[pyfunction]
pub fn train(
    choices: Choices,
    settings: Vec<String>,
    texts: &Bound<'_, PyAny>,
    targets: Targets,
    groups: Option<Vec<u32>>,
    unlabelled: &Bound<'_, PyAny>,
    out: PathBuf,
) -> PyResult<Option<String>> {
    let settings = settings.iter().map(|setting| setting.parse());
    let mut settings: Vec<Setting> = settings.collect::<Result<_, _>>().map_err(value_error)?;
    let words = choices.words.as_deref().map(WordTable::read).transpose().map_err(value_error)?;
    settings.extend(words.as_ref().map(Setting::own_words));
    let device = choices.device.parse().map_err(value_error)?;

    let (py, texts, unlabelled) = (texts.py(), Texts::of(texts)?, Texts::of(unlabelled)?);
    let texts = texts.rows()?;
    require_one_each(texts.len(), targets.values.len(), "label")?;
    require_one_each(texts.len(), groups.as_ref().map_or(texts.len(), Vec::len), "group")?;
    let rows = Vec::from_iter((0..texts.len()).filter(|&row| texts[row].is_some()));
    let start = py.detach(|| choices.start_from.as_deref().map(Start::open).transpose());
    let start = start.map_err(value_error)?;
    let usual = if start.is_some() { bronca_recipe::ADAPTING } else { bronca_recipe::DEFAULT };
    let recipe = choices.recipe.unwrap_or(usual.into());
    let labels = targets.labels_of(&rows, start.as_ref())?;
    let groups = groups.map(|groups| Vec::from_iter(rows.iter().map(|&row| groups[row])));
    // Copies, since a cancelled training outlives this call.
    let [texts, unlabelled] = [texts, unlabelled.rows()?]
        .map(|rows| Vec::from_iter(rows.into_iter().flatten().map(str::to_owned)));

    let useless = observed(py, choices.threads, move |observer| {
        bronca_pipeline::train(bronca_pipeline::Request {
            recipe: &recipe.to_string_lossy(),
            settings: &settings,
            start,
            texts: &Vec::from_iter(texts.iter().map(String::as_str)),
            labels: &labels,
            groups: groups.as_deref(),
            unlabelled: &Vec::from_iter(unlabelled.iter().map(String::as_str)),
            seed: choices.seed,
            device,
            observer,
            out: &out,
        })
    });
    Ok(useless?.map_err(value_error)?.map(|useless| useless.to_string()))
}

fn require_one_each(posts: usize, found: usize, what: &str) -> PyResult<()> {
    let message = || format!("{posts} posts came with {found} {what}s: give one {what} a post");
    if posts == found { Ok(()) } else { Err(PyValueError::new_err(message())) }
}
