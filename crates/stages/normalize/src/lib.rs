//! The normalize stage: posts become tokens.

use std::path::PathBuf;

use anyhow::Result;
use bronca_artifact::{Artifact, ArtifactWriter, CORPUS, NORMALIZED, Packing, fingerprint};
use bronca_stage::{Console, StageRecipe, WordsFlag, protect_inputs};
use bronca_table::{Stored, Table};
use bronca_text::{Document, Normalizer, Settings};

const STAGE: &str = "normalize";

/// Cleans, tokenises and lemmatises a corpus, adding the column tokens
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca normalize corpus.parquet --recipe galileo-2020-gru --out normalized.parquet")]
pub struct Args {
    /// A corpus from ingest
    corpus: PathBuf,

    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    words: WordsFlag,

    /// The normalised corpus to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Args { corpus, recipe, words, out }: Args) -> Result<()> {
    protect_inputs(&out, [&corpus, recipe.path()].into_iter().chain(words.path.as_deref()))?;
    let settings: Settings = recipe.load()?.with(&words.after(&[])?).section(STAGE)?;
    let normalizer = Normalizer::new(settings.clone())?;
    let corpus = Artifact::open_as(&corpus, CORPUS)?;

    let add_tokens = |posts: &Table| {
        let documents =
            normalizer.normalize_all(&Vec::from_iter(posts.texts("text")?.iter().flatten()));
        Ok(Document::add_columns(posts.clone(), &documents))
    };
    let like = corpus.decode_no_rows(add_tokens)?;
    let mut writer = ArtifactWriter::create(&out, &like, Packing::Compressed)?;
    let progress = Console::default();
    writer.write_each(corpus.chunks(), &|chunk| {
        progress.show("normalising", chunk as u64, Some(corpus.chunks() as u64));
        corpus.decode_chunk(chunk, add_tokens)
    })?;

    let origin = corpus
        .origin_of(STAGE)
        .with_settings(STAGE, &settings)
        .with_input(Normalizer::KIND, &fingerprint(&normalizer.to_table()));
    writer.seal(NORMALIZED, &origin)?.commit()?;
    Ok(())
}
