//! The distill stage: a linear student learns from a teacher's scores.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bronca_artifact::{Artifact, CORPUS, Labelled, ModelWriter, Split, checksum_file};
use bronca_input::{Labels, PostReader, ReadOptions};
use bronca_pipeline::{DistillSettings, Student, plans};
use bronca_recipe::Recipe;
use bronca_stage::{Seed, StageRecipe, protect_inputs};
use bronca_stage_ingest::Corpus;
use bronca_table::Table;

const STAGE: &str = "distill";

/// Trains an SVM on a corpus's training rows and on a teacher's scores of other posts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca distill corpus.parquet --scores taught.parquet --recipe distilled --out model")]
pub struct Args {
    /// A corpus from ingest
    corpus: PathBuf,

    /// A .parquet file from score, by a teacher that saw no test row; may be repeated
    #[arg(long, value_name = "FILE", required = true)]
    scores: Vec<PathBuf>,

    #[command(flatten)]
    recipe: StageRecipe,

    /// The student's recipe [default: distill.student]
    #[arg(long, value_name = "NAME|FILE")]
    student: Option<String>,

    #[command(flatten)]
    seed: Seed,

    /// The model folder to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
}

pub fn run(Args { corpus, scores, recipe, student, seed, out }: Args) -> Result<()> {
    let settings: DistillSettings = recipe.load()?.section(STAGE)?;
    let student = student
        .unwrap_or_else(|| Recipe::locate(&settings.student, &recipe.path().to_string_lossy()));
    let own = [&corpus, recipe.path(), student.as_ref()];
    protect_inputs(&out, scores.iter().map(PathBuf::as_path).chain(own))?;
    let student = Student::new(settings, plans(&[student], &[])?.remove(0))?;
    let model = ModelWriter::create(&out)?;

    let artifact = Artifact::open_as(&corpus, CORPUS)?;
    let posts = Corpus::load(&artifact)?;
    let mut origin = artifact.origin_of(STAGE).with_seed(seed.value);
    let mut scored = Vec::new();
    for (number, path) in (1..).zip(&scores) {
        read_scores(path, &mut scored)?;
        origin = origin.with_input(&format!("scores-{number}"), &checksum_file(path)?);
    }
    let scored = scored.iter().map(|(text, probability)| (text.as_str(), *probability)).collect();
    let tests = posts.texts_of(&Vec::from_iter(posts.roles.rows(Split::Test)));
    let scored = bronca_split::unlike(scored, |(text, _)| text, &tests);

    let Labelled { rows, labels, groups } = &posts.roles.labelled(Split::Train);
    let training = bronca_search::Corpus { texts: &posts.texts_of(rows), labels, groups };
    let trained = student
        .fit(&training, scored, seed.value)
        .with_context(|| format!("cannot train on {}", corpus.display()))?;
    Ok(trained.save(model, origin)?)
}

fn read_scores(path: &Path, scored: &mut Vec<(String, f64)>) -> Result<()> {
    let remedy = || {
        format!("{} holds no probabilities: make it with score --out NAME.parquet", path.display())
    };
    for posts in PostReader::open(path, &ReadOptions::default(), Labels::Ignored)? {
        let posts = posts?;
        let others = Table::from_batch(Default::default(), &posts.others);
        let probabilities = others.column::<f64>("probability").with_context(remedy)?;
        ensure!(probabilities.iter().all(|p| (0.0..=1.0).contains(p)), remedy());
        scored.extend(posts.texts.iter().flatten().map(str::to_owned).zip(probabilities));
    }
    Ok(())
}
