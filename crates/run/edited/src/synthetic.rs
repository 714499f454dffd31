//! A table of synthetic rows. Whoever trains on them checks their parents against its corpus.

use std::path::Path;

use bronca_artifact::{Artifact, ArtifactError, Cells, Given, Origin};
use bronca_table::{Stored, Table};

use crate::require_fit;

/// The synthetic rows for `input`, if any, and the origin of a model that `stage` trains on both.
pub fn synthetic<T: Stored + Default>(
    path: Option<&Path>,
    input: &Artifact,
    stage: &str,
) -> Result<(T, Origin), ArtifactError> {
    let mut origin = input.origin_of(stage);
    let Some(path) = path else { return Ok((T::default(), origin)) };
    let artifact = match Given::open(path, T::KIND)? {
        Given::Artifact(artifact) => *artifact,
        Given::Edited(edited) => {
            let table = edited.check(|rows| {
                let weights = Cells::of(rows, "weight")?.optional_numbers()?.into_iter();
                let weights = weights.map(|weight| weight.map(|weight| weight as f32));
                let mut table = Table::new().with_column("weight", weights);
                for name in ["first", "second", "head"] {
                    table = table.with_column(name, Cells::of(rows, name)?.whole_numbers()?);
                }
                Ok(table)
            })?;
            origin.edits.tables.insert(T::KIND.to_owned());
            Artifact::of_edited(path, T::KIND, &origin, &table)?
        }
    };
    require_fit(&artifact, input)?;
    let mut whole = artifact.origin_of(stage);
    whole.settings.extend(origin.settings);
    whole.edits.tables.extend(origin.edits.tables);
    Ok((artifact.load()?, whole))
}
