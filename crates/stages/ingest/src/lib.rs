//! The ingest stage: a user's file becomes a corpus.

mod corpus;
mod source;
mod waiting;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use bronca_artifact::{ArtifactWriter, CORPUS, Origin, Packing, Roles, Split};
use bronca_input::{Labels, Posts};
use bronca_stage::{Seed, note, protect_inputs};
use bronca_table::Table;

pub use corpus::Corpus;
pub use source::{Source, TestRows, finish_reading, read_batches};
use waiting::Waiting;

/// Reads a file of posts into a corpus with the columns id, text, label, group and split
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bronca ingest train.txt --labels labels.txt --out corpus.parquet"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    tests: TestRows,

    #[command(flatten)]
    seed: Seed,

    /// The corpus to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Args { source, tests, seed, out }: Args) -> Result<()> {
    protect_inputs(&out, source.paths().chain(tests.paths()))?;
    let no_posts = ids_and_texts(&Posts::from_texts(Vec::new()));
    let like = Roles::default().add_columns(no_posts.clone(), 0..0);
    // Snappy would save two fifths of the space, for half as much time again.
    let mut writer = ArtifactWriter::create(&out, &like, Packing::Plain)?;

    let no_room = || format!("cannot write {}: free some space beside it", out.display());
    let mut waiting = Waiting::new(std::path::absolute(&out)?.with_file_name(""));
    let roles = source.read(Labels::Optional, &tests, seed.value, |posts| {
        waiting.push(ids_and_texts(posts)).with_context(no_room)
    })?;

    let mut written = 0;
    for posts in waiting.into_tables().with_context(no_room)? {
        let posts = posts?;
        let rows = written..written + posts.rows();
        written = rows.end;
        writer.write(&roles.add_columns(posts, rows))?;
    }
    let origin = Origin { sample: source.sample, ..Origin::new("ingest") }.with_seed(seed.value);
    writer.seal(CORPUS, &origin)?.commit()?;

    let labelled = roles.labels.iter().flatten();
    let (labelled, aggressive) =
        (labelled.clone().count(), labelled.filter(|&&label| label).count());
    let tested = roles.rows(Split::Test).count();
    note(format!(
        "{written} posts, {labelled} labelled, {aggressive} aggressive, {tested} for testing"
    ));
    Ok(())
}

fn ids_and_texts(posts: &Posts) -> Table {
    Table::new()
        .with_array("id", Arc::new(posts.ids.clone()))
        .with_array("text", Arc::new(posts.texts.clone()))
}
