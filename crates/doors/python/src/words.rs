//! Normalising and lemmatising.

use std::sync::LazyLock;

use bronca_analyser::Analyser;
use bronca_recipe::Recipe;
use bronca_text::{Document, Normalizer};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::running::for_each_post;
use crate::value_error;

/// A word's form, lemma and part of speech.
type Word = (String, String, &'static str);

#[pyfunction]
pub fn normalize(texts: &Bound<'_, PyAny>, recipe: &str) -> PyResult<Vec<Option<Vec<String>>>> {
    let settings = Recipe::load(recipe).and_then(|recipe| recipe.section("normalize"));
    let normalizer = Normalizer::new(settings.map_err(value_error)?).map_err(value_error)?;
    let tokens = |document: &Document| document.tokens().map(str::to_owned).collect();
    for_each_post(texts, None, |batch| {
        Ok(normalizer.normalize_all(batch).iter().map(tokens).collect())
    })
}

#[pyfunction]
pub fn lemmatize(texts: &Bound<'_, PyAny>) -> PyResult<Vec<Option<Vec<Word>>>> {
    static ANALYSER: LazyLock<Analyser> = LazyLock::new(Analyser::built_in);
    let analyser = &*ANALYSER;
    let words = |text: &&str| {
        let words = analyser.analyse(&bronca_text::tokenize(text)).into_iter();
        words.map(|word| (word.form.into(), word.lemma.into(), word.upos.as_str())).collect()
    };
    for_each_post(texts, None, |batch| Ok(batch.par_iter().map(words).collect()))
}
