//! Loading, scoring and explaining.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use bronca_model::{Adjustments, ForHeads, ModelPlace, Span};
use bronca_task::{AGGRESSIVE, ScoreColumn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::running::{Threads, for_each_post, observed};
use crate::value_error;

/// A span's start and end in code points, its text and its weight.
type Reason = (usize, usize, String, f64);
/// Values for the labels that they name, or for all.
type ByLabel = Vec<(Option<String>, f64)>;

/// A `str` is a ready model's name, and a `Path` a folder.
#[derive(FromPyObject)]
enum ModelSource {
    Ready(String),
    Folder(PathBuf),
}

fn ready(name: &str) -> PyResult<ModelPlace> {
    let unknown = || PyValueError::new_err(format!("no ready model is called {name}"));
    ModelPlace::ready(name).ok_or_else(unknown)
}

/// The name of the ready model that `load` would take `path` for.
#[pyfunction]
pub fn ready_name(path: Option<PathBuf>) -> Option<&'static str> {
    match path.as_deref().map(ModelPlace::of).unwrap_or_default() {
        ModelPlace::Ready { name, .. } => Some(name),
        ModelPlace::Folder(_) => None,
    }
}

#[pyfunction]
pub fn ready_files(name: &str) -> PyResult<BTreeMap<&'static str, &'static [u8]>> {
    let ModelPlace::Ready { files, .. } = ready(name)? else { unreachable!("it is a ready one") };
    Ok(files.iter().copied().collect())
}

/// It stands for all of a ready model's files.
#[pyfunction]
pub fn ready_checksum(name: &str) -> PyResult<String> {
    Ok(ready(name)?.open().map_err(value_error)?.manifest().checksum().to_owned())
}

#[pyclass(frozen, module = "bronca._native")]
pub struct Model {
    model: bronca_model::Model,
}

#[pymethods]
impl Model {
    #[new]
    #[pyo3(signature = (source, threads, *, device, threshold, precision, prevalence))]
    fn open(
        py: Python<'_>,
        source: ModelSource,
        threads: Threads,
        device: &str,
        threshold: ByLabel,
        precision: ByLabel,
        prevalence: ByLabel,
    ) -> PyResult<Self> {
        let device = device.parse().map_err(value_error)?;
        let [threshold, precision, prevalence] = [threshold, precision, prevalence].map(|given| {
            given.into_iter().map(|(label, value)| ForHeads { label, value }).collect()
        });
        let adjustments = Adjustments { threshold, precision, prevalence };
        let place = match source {
            ModelSource::Ready(name) => ready(&name)?,
            ModelSource::Folder(path) => ModelPlace::Folder(path),
        };
        let model = observed(py, threads, move |observer| {
            bronca_model::Model::open_at(&place, device, observer)?.adjusted(&adjustments)
        });
        Ok(Self { model: model?.map_err(value_error)? })
    }

    #[getter]
    fn caveat(&self) -> Option<&'static str> {
        self.model.caveat()
    }

    #[getter]
    fn heads(&self) -> Vec<String> {
        self.model.task().heads().to_vec()
    }

    #[getter]
    fn is_classes(&self) -> bool {
        self.model.task().is_classes()
    }

    #[getter]
    fn aggressive_head(&self) -> Option<usize> {
        self.model.task().label_meaning(AGGRESSIVE)
    }

    #[getter]
    fn thresholds(&self) -> Vec<f64> {
        self.model.thresholds()
    }

    /// Each column of scores: its name, what it holds, and of which head.
    #[getter]
    fn columns(&self) -> Vec<(String, &'static str, usize)> {
        let describe = |(name, column)| match column {
            ScoreColumn::Probability(head) => (name, "probability", head),
            ScoreColumn::Verdict(head) => (name, "verdict", head),
            ScoreColumn::Class => (name, "class", 0),
        };
        self.model.task().score_columns().into_iter().map(describe).collect()
    }

    /// Probabilities and verdicts for NumPy to wrap, head by head. A gap has NaN, and no verdict.
    fn score<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        threads: Threads,
    ) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
        let posts = for_each_post(texts, threads, |batch| {
            let scores = Arc::new(self.model.score(batch).map_err(value_error)?);
            Ok((0..batch.len()).map(|row| (Arc::clone(&scores), row)).collect())
        })?;
        let (mut probabilities, mut verdicts) = (Vec::new(), Vec::new());
        for head in 0..self.model.task().width() {
            for post in &posts {
                let (probability, verdict) =
                    post.as_ref().map_or((f64::NAN, false), |(of, row)| {
                        (of.probabilities[(*row, head)], of.verdicts[(*row, head)])
                    });
                probabilities.extend(probability.to_ne_bytes());
                verdicts.push(u8::from(verdict));
            }
        }
        Ok((PyByteArray::new(texts.py(), &probabilities), PyByteArray::new(texts.py(), &verdicts)))
    }

    /// For each post and head.
    fn explain(
        &self,
        texts: &Bound<'_, PyAny>,
        threads: Threads,
    ) -> PyResult<Vec<Option<Vec<Vec<Reason>>>>> {
        let reason = |Span { start, end, text, weight }| (start, end, text, weight);
        let reasons = |spans: Vec<Span>| spans.into_iter().map(reason).collect();
        for_each_post(texts, threads, |batch| {
            let posts = self.model.explain(batch).map_err(value_error)?.into_iter();
            Ok(posts.map(|heads| heads.into_iter().map(reasons).collect()).collect())
        })
    }
}
