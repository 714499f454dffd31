//! The embed stage: words get vectors.

mod sources;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bronca_artifact::{Artifact, Split, VECTORS, VectorFile};
use bronca_stage::{Progress, Seed, StageRecipe, note, protect_inputs};
use bronca_stage_normalize::{Normalized, normalizer_of};
use bronca_vectors::{Layout, Sequences, Settings, WordVectors};

pub use sources::VectorSources;

const STAGE: &str = "embed";

/// Loads word vectors, or trains them on the training rows and any unlabelled posts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bronca embed normalized.parquet --recipe galileo-2020-gru \
    --unlabelled tweets.txt --out vectors.parquet")]
pub struct Args {
    /// A corpus from normalize
    normalized: PathBuf,

    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    sources: VectorSources,

    #[command(flatten)]
    seed: Seed,

    /// The vectors to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(Args { normalized, recipe, sources, seed, out }: Args) -> Result<()> {
    protect_inputs(&out, sources.paths().chain([&normalized, recipe.path()]))?;
    let settings: Settings = recipe.load()?.section(STAGE)?;
    let corpus = Normalized::read(&normalized)?;
    let vectors = match sources.read_vectors()? {
        Some(given) => given,
        None => train(&settings, &corpus, &sources.read_unlabelled()?, seed.value)
            .with_context(|| format!("cannot train word vectors on {}", normalized.display()))?,
    };

    let origin = corpus.artifact.origin_of(STAGE).with_settings(STAGE, &settings);
    let origin = sources.add_to(origin.with_seed(seed.value))?;
    VectorFile::seal(&out, &origin, vectors.layout(), vectors.rows())?.commit()?;
    note(format!("{} vectors of words and subwords", vectors.rows().len()));
    Ok(())
}

fn train(
    settings: &Settings,
    corpus: &Normalized,
    unlabelled: &[String],
    seed: u64,
) -> Result<WordVectors> {
    let texts = corpus.artifact.column::<String>("text")?;
    let tests: Vec<&str> = corpus.roles.rows(Split::Test).map(|row| texts[row].as_str()).collect();
    let own = corpus.roles.unlabelled().map(|row| &texts[row]);
    let unlabelled = bronca_split::unlike(
        own.chain(unlabelled).map(String::as_str).collect(),
        |text| text,
        &tests,
    );
    let others = normalizer_of(&corpus.artifact)?.normalize_all(&unlabelled);

    let documents =
        corpus.roles.labelled(Split::Train).pick(&corpus.documents).into_iter().chain(&others);
    let sentences: Vec<Vec<&str>> = documents.map(|document| document.tokens().collect()).collect();
    let progress = Progress::new("training word vectors");
    Ok(bronca_vectors::train(settings, &sentences, seed, &|done, total| progress.set(done, total))?)
}

/// A normalised corpus with this stage's output for it, as later stages read them.
pub struct Embedded {
    pub corpus: Normalized,
    pub vectors: VectorFile<Layout>,
}

impl Embedded {
    pub fn read(normalized: &Path, vectors: &Path) -> Result<Self> {
        let corpus = Normalized::read(normalized)?;
        let vectors = Artifact::open_as(vectors, VECTORS)?;
        vectors.require_made_from(&corpus.artifact)?;
        Ok(Self { corpus, vectors: VectorFile::new(vectors)? })
    }

    pub fn sequences(&self, rows: &[usize]) -> Result<Sequences> {
        let texts = rows.iter().map(|&row| self.corpus.documents[row].tokens());
        Ok(self.vectors.layout().encode(texts, |key| self.vectors.row(key))?)
    }
}
