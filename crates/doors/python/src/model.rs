//! Loading, scoring and explaining.

use std::path::PathBuf;
use std::sync::Arc;

use bronca_model::{Adjustments, ForHeads, Span};
use bronca_task::{AGGRESSIVE, ScoreColumn};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::running::{Threads, for_each_post, observed};
use crate::value_error;

/// A span's start and end in code points, its text and its weight.
type Reason = (usize, usize, String, f64);
/// Values for the labels that they name, or for all.
type ByLabel = Vec<(Option<String>, f64)>;

#[pyclass(frozen, module = "bronca._native")]
pub struct Model {
    model: bronca_model::Model,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Model {
    #[new]
    #[pyo3(signature = (path, threads, *, device, threshold, precision, prevalence))]
    fn open(
        py: Python<'_>,
        path: PathBuf,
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
        let mut warnings = Vec::new();
        let hear = |note| warnings.push(note);
        let model = observed(py, threads, hear, move |observer| {
            bronca_model::Model::open(&path, device, observer)?.adjusted(&adjustments)
        });
        let model = model?.map_err(value_error)?;
        warnings.extend(model.caveat().map(str::to_owned));
        Ok(Self { model, warnings })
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
