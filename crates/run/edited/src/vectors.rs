//! A table of word vectors. A model keeps its vectors, so it can still score raw text.

use std::collections::BTreeMap;
use std::path::Path;

use arrow_array::RecordBatch;
use bronca_artifact::{Artifact, ArtifactError, Cells, Given, VECTORS, VectorFile};
use bronca_table::TableError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::require_fit;

/// Whether a file of vectors is Parquet, and not one of fastText's.
pub fn is_table(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("parquet"))
}

/// Vectors for `corpus`. `layout` tells an edited table's from its dimensions and its words.
pub fn vectors<Layout: Serialize + DeserializeOwned>(
    path: &Path,
    corpus: &Artifact,
    layout: impl FnOnce(usize, &[&str]) -> Layout,
) -> Result<Artifact, ArtifactError> {
    let vectors = any_vectors(path, corpus, layout)?;
    require_fit(&vectors, corpus).map(|()| vectors)
}

/// The same, but they may have been made from another corpus.
pub fn any_vectors<Layout: Serialize + DeserializeOwned>(
    path: &Path,
    corpus: &Artifact,
    layout: impl FnOnce(usize, &[&str]) -> Layout,
) -> Result<Artifact, ArtifactError> {
    let edited = match Given::open(path, VECTORS)? {
        Given::Artifact(artifact) => return Ok(*artifact),
        Given::Edited(edited) => edited,
    };
    let mut by_word = edited.check(by_word)?;
    // bronca's own tables, which have keys that start with a space, are spelled as the tokens are.
    if !by_word.keys().any(|key| key.starts_with(' ')) {
        add_spellings_without_accents(&mut by_word);
    }
    let dimensions = by_word.values().next().map_or(0, Vec::len);
    let layout = layout(dimensions, &Vec::from_iter(by_word.keys().map(String::as_str)));
    let mut origin = corpus.origin_of("edit");
    origin.edits.tables.insert(VECTORS.to_owned());
    let rows = by_word.iter().map(|(word, vector)| (word.as_str(), vector.as_slice()));
    VectorFile::of_edited(path, &origin, layout, &Vec::from_iter(rows))
}

fn by_word(rows: &RecordBatch) -> Result<BTreeMap<String, Vec<f32>>, TableError> {
    let (word_cells, vector_cells) = (Cells::of(rows, "word")?, Cells::of(rows, "vector")?);
    let (words, vectors) = (word_cells.texts()?, vector_cells.lists::<f32>("lists of numbers")?);
    let dimensions = vectors.first().map(Vec::len).filter(|&length| length > 0);
    let dimensions = dimensions.ok_or_else(|| TableError::Invalid("it has no vector".into()))?;
    let mut by_word = BTreeMap::new();
    for (row, (word, vector)) in words.iter().flatten().zip(vectors).enumerate() {
        if vector.len() != dimensions {
            let length = format!("has {} values, and in row 1 it has {dimensions}", vector.len());
            return Err(vector_cells.fault(row, length));
        }
        if !vector.iter().all(|value| value.is_finite()) {
            return Err(vector_cells.fault(row, "holds a value that is not finite"));
        }
        if by_word.insert(word.to_owned(), vector).is_some() {
            return Err(word_cells.fault(row, format!("repeats {word:?}")));
        }
    }
    Ok(by_word)
}

/// Published vectors keep the accents that some recipes strip.
fn add_spellings_without_accents(by_word: &mut BTreeMap<String, Vec<f32>>) {
    let accented = Vec::from_iter(by_word.keys().filter(|word| !word.is_ascii()).cloned());
    for word in accented {
        let vector = by_word[&word].clone();
        by_word.entry(bronca_text::strip_accents(&word)).or_insert(vector);
    }
}
