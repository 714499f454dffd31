//! Training.

use std::path::PathBuf;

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
    recipe: PathBuf,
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
    fn labels_of(&self, rows: &[usize]) -> PyResult<Labels> {
        let heads = &self.heads;
        let task = if self.is_classes { Task::classes(heads) } else { Task::labels(heads) };
        let mut labels = Labels::new(&task.map_err(value_error)?);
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
    let settings: Vec<Setting> = settings.collect::<Result<_, _>>().map_err(value_error)?;
    let device = choices.device.parse().map_err(value_error)?;

    let (py, texts, unlabelled) = (texts.py(), Texts::of(texts)?, Texts::of(unlabelled)?);
    let texts = texts.rows()?;
    require_one_each(texts.len(), targets.values.len(), "label")?;
    require_one_each(texts.len(), groups.as_ref().map_or(texts.len(), Vec::len), "group")?;
    let rows = Vec::from_iter((0..texts.len()).filter(|&row| texts[row].is_some()));
    let labels = targets.labels_of(&rows)?;
    let groups = groups.map(|groups| Vec::from_iter(rows.iter().map(|&row| groups[row])));
    // Copies, since a cancelled training outlives this call.
    let [texts, unlabelled] = [texts, unlabelled.rows()?]
        .map(|rows| Vec::from_iter(rows.into_iter().flatten().map(str::to_owned)));

    let useless = observed(py, choices.threads, tell_user, move |observer| {
        bronca_pipeline::train(bronca_pipeline::Request {
            recipe: &choices.recipe.to_string_lossy(),
            settings: &settings,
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

/// Through Python's `sys.stderr`, which is the one that a notebook shows.
fn tell_user(note: String) {
    // If nobody is listening, the work goes on.
    let _ = Python::attach(|py| {
        py.import("sys")?.getattr("stderr")?.call_method1("write", (note + "\n",)).map(drop)
    });
}
