//! Training, loading, scoring and explaining.

use std::path::PathBuf;

use bronca_model::{Adjustments, Span};
use bronca_recipe::Setting;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::running::{Threads, cancellable, for_each_post, pool};
use crate::texts::Texts;
use crate::value_error;

/// A span's start and end in code points, its text and its weight.
type Reason = (usize, usize, String, f64);

#[pyclass(frozen, module = "bronca._native")]
pub struct Model(bronca_model::Model);

#[pymethods]
impl Model {
    #[new]
    #[pyo3(signature = (path, threads, *, device, threshold, precision, prevalence))]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        threads: Threads,
        device: &str,
        threshold: Option<f64>,
        precision: Option<f64>,
        prevalence: Option<f64>,
    ) -> PyResult<Self> {
        let (device, pool) = (device.parse().map_err(value_error)?, pool(threads)?);
        let adjustments = Adjustments { threshold, precision, prevalence };
        let open = || bronca_model::Model::open(&path, device)?.adjusted(adjustments);
        py.detach(|| pool.install(open)).map(Self).map_err(value_error)
    }

    #[getter]
    fn threshold(&self) -> f64 {
        self.0.threshold()
    }

    #[getter]
    fn warnings(&self) -> Vec<&str> {
        self.0.caveat().into_iter().chain(self.0.remark()).collect()
    }

    /// Doubles for NumPy to wrap, with NaN for a gap.
    fn probabilities<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        threads: Threads,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let score = |batch: &[&str]| self.0.probabilities(batch).map_err(value_error);
        let probabilities = for_each_post(texts, threads, score)?.into_iter();
        let doubles: Vec<_> = probabilities.map(|p| p.unwrap_or(f64::NAN).to_ne_bytes()).collect();
        Ok(PyByteArray::new(texts.py(), doubles.as_flattened()))
    }

    fn explain(
        &self,
        texts: &Bound<'_, PyAny>,
        threads: Threads,
    ) -> PyResult<Vec<Option<Vec<Reason>>>> {
        for_each_post(texts, threads, |batch| {
            let explanations = self.0.explain(batch).map_err(value_error)?;
            Ok(batch.iter().zip(explanations).map(|(text, spans)| reasons(text, &spans)).collect())
        })
    }
}

fn reasons(text: &str, spans: &[Span]) -> Vec<Reason> {
    let reason = |span: &Span| {
        let place = span.in_chars(text);
        (place.start, place.end, text[span.start..span.end].to_owned(), span.weight)
    };
    spans.iter().map(reason).collect()
}

/// The fields of a `bronca.Classifier` that shape a fit.
#[derive(FromPyObject)]
pub struct Choices {
    recipe: PathBuf,
    seed: u64,
    device: String,
    threads: Threads,
}

/// Writes a model to `out`, from the rows that have both a text and a label.
#[pyfunction]
pub fn train(
    choices: Choices,
    settings: Vec<String>,
    texts: &Bound<'_, PyAny>,
    labels: Vec<Option<bool>>,
    unlabelled: &Bound<'_, PyAny>,
    out: PathBuf,
) -> PyResult<()> {
    let settings = settings.iter().map(|setting| setting.parse());
    let settings: Vec<Setting> = settings.collect::<Result<_, _>>().map_err(value_error)?;
    let device = choices.device.parse().map_err(value_error)?;

    let (py, texts, unlabelled) = (texts.py(), Texts::of(texts)?, Texts::of(unlabelled)?);
    let rows = texts.rows()?;
    if rows.len() != labels.len() {
        let (posts, labels) = (rows.len(), labels.len());
        let message = format!("{posts} posts came with {labels} labels: give one label a post");
        return Err(PyValueError::new_err(message));
    }
    // Copies, since a cancelled training outlives this call.
    let complete = rows.into_iter().zip(labels).filter_map(|(text, label)| text.zip(label));
    let (texts, labels): (Vec<_>, Vec<_>) =
        complete.map(|(text, label)| (text.to_owned(), label)).unzip();
    let unlabelled = Vec::from_iter(unlabelled.rows()?.into_iter().flatten().map(str::to_owned));

    let trained = cancellable(py, choices.threads, move |cancel| {
        bronca_pipeline::train(bronca_pipeline::Request {
            recipe: &choices.recipe.to_string_lossy(),
            settings: &settings,
            texts: &Vec::from_iter(texts.iter().map(String::as_str)),
            labels: &labels,
            unlabelled: &Vec::from_iter(unlabelled.iter().map(String::as_str)),
            seed: choices.seed,
            device,
            cancel,
            out: &out,
        })
    });
    trained?.map_err(value_error)
}
