//! The normalize stage: posts become tokens.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bronca_artifact::{
    Artifact, ArtifactWriter, NORMALIZED, Origin, OwnColumns, Packing, Roles, Sealed, TOKENS,
    fingerprint,
};
use bronca_edited::Normalized;
use bronca_recipe::Recipe;
use bronca_stage::{Console, TokensRecipe, protect_inputs};
use bronca_table::{Stored, Table};
use bronca_text::{Document, Normalizer};

const STAGE: &str = "normalize";

/// Cleans, tokenises and lemmatises a corpus, adding the column tokens
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca normalize corpus.parquet --recipe galileo-2020-gru --out normalized.parquet")]
pub struct Args {
    /// A corpus from ingest, or your edit of one. A column tokens is kept as it is
    corpus: PathBuf,

    #[command(flatten)]
    recipe: TokensRecipe,

    /// The normalised corpus to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Args { corpus, recipe, out }: Args) -> Result<()> {
    protect_inputs(&out, recipe.paths().chain([corpus.as_path()]))?;
    let (recipe, console) = (recipe.load()?, Console::default());
    let corpus = bronca_edited::corpus(&corpus, &console)?;
    let (roles, ids) = (Roles::read(&corpus)?, corpus.column("id")?);
    let origin = bronca_edited::with_rows(corpus.origin_of(STAGE), &roles, &ids);
    let sealed = match corpus.columns().any(|name| name == TOKENS) {
        true => keep_tokens(&corpus, &recipe, origin, &out, &console)?,
        false => add_tokens(&corpus, &recipe, origin, &out, &console)?,
    };
    sealed.commit()?;
    Ok(())
}

fn add_tokens(
    corpus: &Artifact,
    recipe: &Recipe,
    origin: Origin,
    out: &Path,
    console: &Console,
) -> Result<Sealed> {
    let normalizer = Normalizer::new(recipe.section(STAGE)?)?;
    let with_tokens = |posts: &Table| {
        let documents =
            normalizer.normalize_all(&Vec::from_iter(posts.texts("text")?.iter().flatten()));
        Ok(Document::add_columns(posts.clone(), &documents))
    };
    let like = corpus.decode_no_rows(with_tokens)?;
    let mut writer = ArtifactWriter::create(out, &like, Packing::Compressed)?;
    writer.write_each(corpus.chunks(), &|chunk| {
        console.show("normalising", chunk as u64, Some(corpus.chunks() as u64));
        corpus.decode_chunk(chunk, with_tokens)
    })?;

    let origin = origin
        .with_settings(STAGE, normalizer.settings())
        .with_input(Normalizer::KIND, &fingerprint(&normalizer.to_table()));
    Ok(writer.seal(NORMALIZED, &origin)?)
}

fn keep_tokens(
    corpus: &Artifact,
    recipe: &Recipe,
    origin: Origin,
    out: &Path,
    console: &Console,
) -> Result<Sealed> {
    let (own, common): (Vec<_>, Vec<_>) = corpus.columns().partition(|&it| OwnColumns::keeps(it));
    let (posts, own) = (corpus.table(&common)?, corpus.table(&own)?.to_batch());
    let Normalized { table, origin } = Normalized::of(posts, origin, &own, recipe, console)?;
    Ok(Sealed::table(out, NORMALIZED, &origin, &table, Packing::Compressed)?)
}
