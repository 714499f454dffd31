//! A column of posts from Python, with its gaps.

use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arrow;

pub struct Texts(Vec<ArrayRef>);

impl Texts {
    /// `column` is Arrow, or an iterable of `str` and missing values.
    pub fn of(column: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Some(chunks) = arrow::chunks_of(column)? {
            return Ok(Self(chunks));
        }
        let mut texts = LargeStringBuilder::new();
        for (row, item) in column.try_iter()?.enumerate() {
            column.py().check_signals()?;
            let item = item?;
            if let Ok(text) = item.cast::<PyString>() {
                // A tweet cut in the middle of an emoji holds a lone surrogate.
                texts.append_value(text.to_string_lossy());
            } else if is_missing(&item)? {
                texts.append_null();
            } else {
                let kind = item.get_type().name()?;
                return Err(PyTypeError::new_err(format!(
                    "the post at position {row} is of type {kind}: pass str, or None for a gap"
                )));
            }
        }
        Ok(Self(vec![Arc::new(texts.finish())]))
    }

    pub fn rows(&self) -> PyResult<Vec<Option<&str>>> {
        let mut rows = Vec::with_capacity(self.0.iter().map(|chunk| chunk.len()).sum());
        self.0.iter().try_for_each(|chunk| add_rows(&mut rows, chunk.as_ref()))?;
        Ok(rows)
    }
}

/// `None`, NaN or pandas' `NA`.
fn is_missing(item: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(item.is_none()
        || item.extract().is_ok_and(f64::is_nan)
        || item.get_type().name()? == "NAType")
}

fn add_rows<'a>(rows: &mut Vec<Option<&'a str>>, chunk: &'a dyn Array) -> PyResult<()> {
    if let Some(strings) = chunk.as_string_opt::<i32>() {
        rows.extend(strings);
    } else if let Some(strings) = chunk.as_string_opt::<i64>() {
        rows.extend(strings);
    } else if let Some(strings) = chunk.as_string_view_opt() {
        rows.extend(strings);
    } else if chunk.logical_null_count() == chunk.len() {
        // A column of nothing but gaps is seldom typed as text.
        rows.resize(rows.len() + chunk.len(), None);
    } else if let Some(categorical) = chunk.as_any_dictionary_opt() {
        let mut categories = Vec::new();
        add_rows(&mut categories, categorical.values().as_ref())?;
        let keys = categorical.normalized_keys().into_iter().enumerate();
        rows.extend(keys.map(|(row, key)| categories[key].filter(|_| chunk.is_valid(row))));
    } else {
        let kind = chunk.data_type();
        return Err(PyTypeError::new_err(format!("pass one column of strings, not {kind}")));
    }
    Ok(())
}
