//! Word vectors on disk: rows sorted by word, in chunks that are read when first needed.

use std::path::Path;
use std::sync::OnceLock;

use arrow_array::cast::AsArray;
use arrow_array::types::Float32Type;
use arrow_array::{Float32Array, StringArray};
use bronca_table::{Table, TableError};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Artifact, ArtifactError, ArtifactWriter, Origin, Packing, Sealed};

pub const VECTORS: &str = "vectors";

/// Small enough that one post, which touches a chunk for each word, scores at once.
const WORDS_A_CHUNK: usize = 512;

#[derive(Serialize, Deserialize)]
struct Header<L> {
    layout: L,
    dimensions: usize,
    first_words: Vec<String>,
}

struct Rows {
    words: StringArray,
    values: Float32Array,
}

/// `L` says how to compose a vector for a word that has no row.
pub struct VectorFile<L> {
    artifact: Artifact,
    header: Header<L>,
    chunks: Vec<OnceLock<Rows>>,
}

impl<L: Serialize + DeserializeOwned> VectorFile<L> {
    /// `rows` are sorted by word.
    pub fn seal<'a>(
        path: &Path,
        origin: &Origin,
        layout: L,
        rows: impl Iterator<Item = (&'a str, &'a [f32])>,
    ) -> Result<Sealed, ArtifactError> {
        Self::seal_packed(path, origin, layout, rows, Packing::Plain)
    }

    pub fn seal_packed<'a>(
        path: &Path,
        origin: &Origin,
        layout: L,
        rows: impl Iterator<Item = (&'a str, &'a [f32])>,
        packing: Packing,
    ) -> Result<Sealed, ArtifactError> {
        let rows: Vec<_> = rows.collect();
        let mut writer = ArtifactWriter::create(path, &Self::like(layout, &rows), packing)?;
        let chunks: Vec<_> = rows.chunks(WORDS_A_CHUNK).collect();
        writer.write_each(chunks.len(), &|chunk| Ok(table(chunks[chunk])))?;
        writer.seal(VECTORS, origin)
    }

    /// As [`Artifact::of_edited`]. `rows` are sorted by word.
    pub fn of_edited(
        path: &Path,
        origin: &Origin,
        layout: L,
        rows: &[(&str, &[f32])],
    ) -> Result<Artifact, ArtifactError> {
        let chunks = rows.chunks(WORDS_A_CHUNK).map(table);
        Artifact::of_edited_chunks(path, VECTORS, origin, &Self::like(layout, rows), chunks)
    }

    fn like(layout: L, rows: &[(&str, &[f32])]) -> Table {
        table(&[]).with_header(&Header {
            layout,
            dimensions: rows.first().map_or(0, |row| row.1.len()),
            first_words: rows.chunks(WORDS_A_CHUNK).map(|chunk| chunk[0].0.to_owned()).collect(),
        })
    }

    pub fn new(artifact: Artifact) -> Result<Self, ArtifactError> {
        let header: Header<L> = artifact.header()?;
        if header.first_words.len() != artifact.chunks() {
            return Err(artifact.damaged("its index does not match its chunks"));
        }
        let chunks = header.first_words.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { artifact, header, chunks })
    }

    pub fn artifact(&self) -> &Artifact {
        &self.artifact
    }

    pub fn layout(&self) -> &L {
        &self.header.layout
    }

    pub fn row(&self, word: &str) -> Result<Option<&[f32]>, ArtifactError> {
        let after = self.header.first_words.partition_point(|first| first.as_str() <= word);
        let Some(index) = after.checked_sub(1) else { return Ok(None) };
        let Rows { words, values } = self.chunk(index)?;
        let spans = words.value_offsets();
        let dimensions = self.header.dimensions;
        let (mut low, mut high) = (0, spans.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            match words.value(middle).cmp(word) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => {
                    return Ok(Some(&values.values()[middle * dimensions..][..dimensions]));
                }
            }
        }
        Ok(None)
    }

    fn chunk(&self, index: usize) -> Result<&Rows, ArtifactError> {
        if let Some(rows) = self.chunks[index].get() {
            return Ok(rows);
        }
        let rows = self.artifact.decode_chunk(index, |table| {
            let words = table.array("word")?.as_string_opt::<i32>();
            let lists = table.array("vector")?.as_list_opt::<i32>();
            let values = lists.and_then(|lists| lists.values().as_primitive_opt::<Float32Type>());
            let expected = table.rows().checked_mul(self.header.dimensions);
            match (words, values) {
                (Some(words), Some(values)) if Some(values.len()) == expected => {
                    Ok(Rows { words: words.clone(), values: values.clone() })
                }
                _ => Err(TableError::WrongColumn("vector".to_owned())),
            }
        })?;
        Ok(self.chunks[index].get_or_init(|| rows))
    }
}

fn table(rows: &[(&str, &[f32])]) -> Table {
    Table::new()
        .with_texts("word", rows.iter().map(|row| row.0))
        .with_number_lists("vector", rows.iter().map(|row| row.1))
}
