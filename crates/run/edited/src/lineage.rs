//! Which files go together, when an edit has broken the chain of checksums.

use bronca_artifact::{Artifact, ArtifactError, Origin, Roles, Split, checksum, fingerprint};
use bronca_table::Table;

use crate::NORMALIZE;

const ROWS: &str = "rows";
const TEST_ROWS: &str = "test-rows";

/// Records what stays the same when a table is only read and saved.
pub fn with_rows(origin: Origin, roles: &Roles, ids: &[String]) -> Origin {
    let tested = Vec::from_iter(roles.rows(Split::Test).map(|row| ids[row].as_str()));
    origin
        .with_input(ROWS, &fingerprint(&roles.add_columns(Table::new(), 0..ids.len())))
        .with_input(TEST_ROWS, &checksum(tested.join("\n").as_bytes()))
}

/// Refuses `made` unless it was made from `input`, or from the same rows, cut into tokens alike.
pub fn require_fit(made: &Artifact, input: &Artifact) -> Result<(), ArtifactError> {
    let (theirs, ours) = (made.origin(), input.origin());
    let is_alike = agree(theirs, ours, ROWS)
        && theirs.settings.get(NORMALIZE) == ours.settings.get(NORMALIZE)
        && theirs.edits.own_tokens == ours.edits.own_tokens;
    if input.is_edited() && is_alike { Ok(()) } else { made.require_made_from(input) }
}

/// Whether two models learned from rows with the same labels, groups and splits.
pub fn have_same_rows(one: &Origin, other: &Origin) -> bool {
    agree(one, other, ROWS)
}

/// Refuses a model unless it was made from `corpus`, or from an edit that kept its test rows.
pub fn require_same_test_rows(model: &Artifact, corpus: &Artifact) -> Result<(), ArtifactError> {
    let ours = with_rows(corpus.origin().clone(), &Roles::read(corpus)?, &corpus.column("id")?);
    if is_either_edited(model.origin(), &ours) && agree(model.origin(), &ours, TEST_ROWS) {
        return Ok(());
    }
    model.require_made_from(corpus)
}

fn is_either_edited(one: &Origin, other: &Origin) -> bool {
    !(one.edits.tables.is_empty() && other.edits.tables.is_empty())
}

fn agree(one: &Origin, other: &Origin, input: &str) -> bool {
    one.inputs.get(input).is_some_and(|own| other.inputs.get(input) == Some(own))
}
