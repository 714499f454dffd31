//! A table of weighted terms.
//!
//! Its rows, labels and splits may be edited and columns added, since train-svm then fits the
//! vocabulary again on what is left. Its terms may not: no model could redo that on a new post.

use std::path::Path;

use arrow_array::RecordBatch;
use bronca_artifact::{Artifact, ArtifactError, COUNTS, Cells, FEATURES, Given, Origin, WEIGHTS};
use bronca_recipe::Recipe;
use bronca_table::{SparseRow, TableError};
use bronca_task::Observer;
use bronca_text::Document;
use serde::Serialize;
use serde_json::json;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::own_tokens::OWN_COLUMNS;
use crate::posts::Posts;
use crate::{FEATURIZE, NORMALIZE, Normalized, OwnTokens};

/// The column of [`RowChecksums`].
pub const CHECKSUM: &str = "checksum";

/// Ties each row's terms to the settings that made them, in a cell that outlives the metadata.
pub struct RowChecksums(u64);

impl RowChecksums {
    /// `own_column` is that of the user's own tokens, if the table has it.
    pub fn new(origin: &Origin, own_column: Option<&str>) -> Self {
        let usual = OwnTokens::of(origin).map(|own| json!(own.usual));
        let normalize = usual.as_ref().or(origin.settings.get(NORMALIZE));
        let settings = json!([normalize, origin.settings.get(FEATURIZE), own_column]);
        Self(xxh3_64(settings.to_string().as_bytes()))
    }

    pub fn of(&self, weights: SparseRow, counts: SparseRow) -> String {
        let mut hash = Xxh3::with_seed(self.0);
        let bytes = |(term, value): (u32, f32)| [term.to_le_bytes(), value.to_le_bytes()];
        let entries = Vec::from_iter(weights.iter().chain(counts.iter()).map(bytes));
        hash.update(entries.as_flattened().as_flattened());
        format!("{:016x}", hash.digest())
    }
}

/// An edited table comes back with its posts' tokens in place of their terms. `settings` are the
/// recipe's `[featurize]`.
pub fn features(
    path: &Path,
    recipe: &Recipe,
    settings: &impl Serialize,
    observer: &dyn Observer,
) -> Result<Artifact, ArtifactError> {
    open(path, recipe, observer, |Normalized { table, origin }, rows| {
        let origin = origin.with_settings(FEATURIZE, settings);
        require_unedited_terms(rows, &origin).map(|()| Normalized { table, origin })
    })
}

/// The same for a stage that reads only the [`WEIGHTS`], and fits nothing that scores.
pub fn weights(
    path: &Path,
    recipe: &Recipe,
    observer: &dyn Observer,
) -> Result<Artifact, ArtifactError> {
    open(path, recipe, observer, |Normalized { table, origin }, rows| {
        let Lists { terms, values } = Lists::read(rows, WEIGHTS)?;
        let width = terms.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        let table = table.with_header(&width).with_column(WEIGHTS[0], terms);
        Ok(Normalized { table: table.with_column(WEIGHTS[1], values), origin })
    })
}

fn open(
    path: &Path,
    recipe: &Recipe,
    observer: &dyn Observer,
    finish: impl FnOnce(Normalized, &RecordBatch) -> Result<Normalized, TableError>,
) -> Result<Artifact, ArtifactError> {
    let edited = match Given::open(path, FEATURES)? {
        Given::Artifact(artifact) => return Ok(*artifact),
        Given::Edited(edited) => edited,
    };
    let Normalized { table, origin } = edited.check(|rows| {
        let lacking = |error| TableError::Invalid(format!("{error}: run featurize"));
        Cells::of(rows, WEIGHTS[0]).map_err(lacking)?;
        let known = [&WEIGHTS[..], &COUNTS, &Document::COLUMNS, &[CHECKSUM]].concat();
        let Posts { table, origin } = Posts::read(rows, FEATURES, &known, observer)?;
        finish(Normalized::of(table, origin, rows, recipe, observer)?, rows)
    })?;
    Artifact::of_edited(path, FEATURES, &origin, &table)
}

fn require_unedited_terms(rows: &RecordBatch, origin: &Origin) -> Result<(), TableError> {
    let (weights, counts) = (Lists::read(rows, WEIGHTS)?, Lists::read(rows, COUNTS)?);
    let own_column = OWN_COLUMNS.into_iter().find(|name| Cells::find(rows, name).is_some());
    let checksums = RowChecksums::new(origin, own_column);
    for (row, stored) in Cells::of(rows, CHECKSUM)?.texts()?.iter().flatten().enumerate() {
        let pair = weights.row(row).zip(counts.row(row));
        if pair.is_none_or(|(weights, counts)| checksums.of(weights, counts) != stored) {
            return Err(TableError::Invalid(format!(
                "the terms of row {} are not those that featurize writes with this recipe. Give \
                 the --recipe, --set and --words that made the table. To change terms, edit \
                 `tokens` before featurize; to add a feature, add a column feature_NAME",
                row + 1
            )));
        }
    }
    Ok(())
}

struct Lists {
    terms: Vec<Vec<u32>>,
    values: Vec<Vec<f32>>,
}

impl Lists {
    fn read(rows: &RecordBatch, [terms, values]: [&str; 2]) -> Result<Self, TableError> {
        Ok(Self {
            terms: Cells::of(rows, terms)?.lists("lists of whole numbers")?,
            values: Cells::of(rows, values)?.lists("lists of numbers")?,
        })
    }

    fn row(&self, row: usize) -> Option<SparseRow<'_>> {
        let (columns, values) = (&self.terms[row], &self.values[row]);
        (columns.len() == values.len()).then_some(SparseRow { columns, values })
    }
}
