//! The ingest stage: a user's files become a corpus.

mod waiting;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use bronca_artifact::{ArtifactWriter, CORPUS, OwnColumns, Packing, PendingFile, Roles, Split};
use bronca_input::{LabelNeed, Posts};
use bronca_stage::{
    CorpusFacts, Seed, Source, TestRows, UniqueIds, corpus_origin, note, protect_inputs,
};
use bronca_table::Table;

use waiting::Waiting;

/// Reads files of posts into a corpus with the columns id, text, label, group and split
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
    // The columns depend on the labels, but a bad output is refused before those are read.
    let claim = PendingFile::create(&out)?;

    let no_room = || format!("cannot write {}: free some space beside it", out.display());
    let mut waiting = Waiting::new(std::path::absolute(&out)?.with_file_name(""));
    let mut own = OwnColumns::default();
    let facts = source.read(LabelNeed::Optional, &tests, seed.value, |posts| {
        waiting.push(own.add_to(ids_and_texts(posts), &posts.others)?).with_context(no_room)
    })?;
    let CorpusFacts { roles, ids, header, is_sample, .. } = facts;

    let no_posts = own.add_to_empty(ids_and_texts(&Posts::from_texts(Vec::new())));
    let like = roles.add_columns(no_posts.with_header(&header), 0..0);
    drop(claim);
    // Snappy would save two fifths of the space, for half as much time again.
    let mut writer = ArtifactWriter::create(&out, &like, Packing::Plain)?;
    let mut written = 0;
    for posts in waiting.into_tables().with_context(no_room)? {
        let posts = with_unique_ids(posts?, written, &ids)?;
        let rows = written..written + posts.rows();
        written = rows.end;
        writer.write(&roles.add_columns(posts, rows))?;
    }
    let origin = corpus_origin("ingest", &roles, is_sample).with_seed(seed.value);
    writer.seal(CORPUS, &origin)?.commit()?;
    note(summary(&roles));
    Ok(())
}

fn with_unique_ids(posts: Table, first_row: usize, unique: &UniqueIds) -> Result<Table> {
    if unique.changed == 0 {
        return Ok(posts);
    }
    let ids = (first_row..).zip(posts.texts("id")?.iter().flatten());
    let ids = ids.map(|(row, id)| unique.of(row, id).into_owned());
    let schema = posts.to_batch().schema();
    let others = schema.fields().iter().map(|field| field.name().as_str()).filter(|it| *it != "id");
    Ok(Table::new().with_column("id", ids).with_columns_of(&posts, &Vec::from_iter(others))?)
}

fn summary(roles: &Roles) -> String {
    let (labels, posts) = (&roles.labels, roles.labels.len());
    let labelled = (0..posts).filter(|&row| labels.is_labelled(row)).count();
    let heads = labels.task().heads().iter().zip(labels.counts(0..posts));
    let heads: String = heads.map(|(name, [_, holding])| format!("{holding} {name}, ")).collect();
    let tested = roles.rows(Split::Test).count();
    format!("{posts} posts, {labelled} labelled, {heads}{tested} for testing")
}

fn ids_and_texts(posts: &Posts) -> Table {
    Table::new()
        .with_array("id", Arc::new(posts.ids.clone()))
        .with_array("text", Arc::new(posts.texts.clone()))
}
