//! A table of posts with their tokens.

use std::path::Path;

use arrow_array::RecordBatch;
use bronca_artifact::{
    Artifact, ArtifactError, Cells, FEATURE_PREFIX, Given, NORMALIZED, Origin, OwnColumns, TOKENS,
    fingerprint,
};
use bronca_recipe::Recipe;
use bronca_table::{Stored, Table, TableError};
use bronca_task::Observer;
use bronca_text::{Document, Normalizer, Settings};

use crate::posts::Posts;
use crate::{NORMALIZE, OwnTokens};

pub fn normalized(
    path: &Path,
    recipe: &Recipe,
    observer: &dyn Observer,
) -> Result<Artifact, ArtifactError> {
    let edited = match Given::open(path, NORMALIZED)? {
        Given::Artifact(artifact) => return Ok(*artifact),
        Given::Edited(edited) => edited,
    };
    let Normalized { table, origin } = edited.check(|rows| {
        let lacking = |error| TableError::Invalid(format!("{error}: add it, or run normalize"));
        Cells::of(rows, TOKENS).map_err(lacking)?;
        let Posts { table, origin } = Posts::read(rows, NORMALIZED, &Document::COLUMNS, observer)?;
        Normalized::of(table, origin, rows, recipe, observer)
    })?;
    Artifact::of_edited(path, NORMALIZED, &origin, &table)
}

pub struct Normalized {
    pub table: Table,
    pub origin: Origin,
}

impl Normalized {
    /// Adds to `posts` the further features of `rows`, and its tokens, which may be its own.
    pub fn of(
        posts: Table,
        mut origin: Origin,
        rows: &RecordBatch,
        recipe: &Recipe,
        observer: &dyn Observer,
    ) -> Result<Self, TableError> {
        let mut normalizer = normalizer(recipe.section(NORMALIZE).map_err(invalid)?)?;
        let texts = Vec::from_iter(posts.texts("text")?.iter().flatten());
        let mut documents = normalizer.normalize_all(&texts);
        match OwnTokens::find(rows, normalizer.settings(), &documents)? {
            Some(own) => {
                observer.note(&own.describe());
                normalizer = self::normalizer(own.settings())?;
                documents = normalizer.normalize_all(&own.texts(rows)?);
                origin.edits.own_tokens = Some(serde_json::to_value(&own)?);
            }
            None => require_derived_unedited(rows, &documents)?,
        }

        let is_feature = |(_, cells): &(usize, Cells)| cells.name.starts_with(FEATURE_PREFIX);
        let places = Cells::all(rows).enumerate().filter(is_feature).map(|(place, _)| place);
        let features = rows.project(&Vec::from_iter(places)).map_err(invalid)?;
        let table = OwnColumns::default().add_to(posts, &features)?;
        let origin = origin
            .with_settings(NORMALIZE, normalizer.settings())
            .with_input(Normalizer::KIND, &fingerprint(&normalizer.to_table()));
        Ok(Self { table: Document::add_columns(table, &documents), origin })
    }
}

fn normalizer(settings: Settings) -> Result<Normalizer, TableError> {
    Normalizer::new(settings).map_err(invalid)
}

fn invalid(error: impl ToString) -> TableError {
    TableError::Invalid(error.to_string())
}

/// An edit of these alone would be lost without a word, since they are always made again.
fn require_derived_unedited(rows: &RecordBatch, documents: &[Document]) -> Result<(), TableError> {
    const WHY: &str = "is not what this recipe makes. It follows from the tokens: edit `tokens`, \
        or add a column feature_NAME";
    if let Some(cells) = Cells::find(rows, "punctuation") {
        let given = cells.optional_texts()?;
        let mut pairs = given.iter().zip(documents);
        if let Some(row) = pairs.position(|(own, it)| own.unwrap_or_default() != it.punctuation()) {
            return Err(cells.fault(row, WHY));
        }
    }
    if let Some(cells) = Cells::find(rows, "roles") {
        let mut pairs = cells.words()?.into_iter().zip(documents);
        if let Some(row) = pairs.position(|(own, it)| own != it.roles().written()) {
            return Err(cells.fault(row, WHY));
        }
    }
    Ok(())
}
