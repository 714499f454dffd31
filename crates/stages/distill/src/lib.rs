//! The distill stage: a linear student learns from a teacher's scores.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bronca_artifact::{Labelled, Split, checksum_file};
use bronca_device::DeviceChoice;
use bronca_input::{LabelNeed, PostReader, ReadOptions};
use bronca_member::Training;
use bronca_pipeline::{DistillSettings, Student, plans};
use bronca_recipe::Recipe;
use bronca_stage::{Console, Corpus, ModelOut, Seed, StageRecipe};
use bronca_table::Table;
use bronca_task::{LabelledPosts, Labels, Scores};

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

    #[command(flatten)]
    out: ModelOut,
}

pub fn run(Args { corpus, scores, recipe, student, seed, out }: Args) -> Result<()> {
    let settings: DistillSettings = recipe.load()?.section(STAGE)?;
    let student = student
        .unwrap_or_else(|| Recipe::locate(&settings.student, &recipe.path().to_string_lossy()));
    let own = [&corpus, recipe.path(), student.as_ref()];
    let model = out.claim(scores.iter().map(PathBuf::as_path).chain(own))?;
    let student = Student::new(settings, plans(&[student], &[])?.remove(0))?;

    let console = Console::default();
    let artifact = bronca_edited::corpus(&corpus, &console)?;
    let posts = Corpus::load(&artifact)?;
    let mut origin = artifact.origin_of(STAGE).with_seed(seed.value);
    let (mut texts, mut scored) = (Vec::new(), Labels::new(&origin.task));
    for (number, path) in (1..).zip(&scores) {
        read_scores(path, &mut texts, &mut scored)?;
        origin = origin.with_input(&format!("scores-{number}"), &checksum_file(path)?);
    }
    let tests = posts.texts_of(&Vec::from_iter(posts.roles.rows(Split::Test)));
    let numbered = texts.iter().map(String::as_str).enumerate().collect();
    let (untested, unlabelled): (Vec<_>, Vec<_>) =
        bronca_split::unlike(numbered, |(_, text)| text, &tests).into_iter().unzip();

    let Labelled { rows, labels, groups } = &posts.roles.labelled(Split::Train);
    let training = Training {
        posts: LabelledPosts { texts: &posts.texts_of(rows), labels, groups },
        unlabelled: &unlabelled,
        vectors: None,
        shared: None,
        device: DeviceChoice::Cpu,
        seed: seed.value,
        observer: &console,
    };
    let trained = student
        .fit(training, &scored.select(&untested), origin)
        .with_context(|| format!("cannot train on {}", corpus.display()))?;
    Ok(trained.save_if_useful(model, out.force, &console)?)
}

fn read_scores(path: &Path, texts: &mut Vec<String>, scored: &mut Labels) -> Result<()> {
    let remedy = || {
        let path = path.display();
        format!(
            "{path} holds no probabilities of this corpus's labels: make it with score --out NAME.parquet"
        )
    };
    for posts in PostReader::open(path, &ReadOptions::default(), LabelNeed::Ignored)? {
        let posts = posts?;
        let others = Table::from_batch(Default::default(), &posts.others);
        scored.append(
            &Scores::from_probabilities(scored.task(), &others).with_context(remedy)?.to_labels(),
        );
        texts.extend(posts.texts.iter().flatten().map(str::to_owned));
    }
    Ok(())
}
