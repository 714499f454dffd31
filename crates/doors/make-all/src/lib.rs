//! Runs the stage binaries for `make all`, each only when it is out of date.

mod job;
mod stamp;
mod system;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use bronca_artifact::{Artifact, CORPUS, FolderLock, Roles, Split};
use bronca_pipeline::{Plan, plans};
use bronca_stage::{Overrides, Seed, WordsFlag, note, print, protect_inputs};

use job::{Job, Made, Runner};
use system::Maker;

/// The share of the corpus that is tested on when there is no test file.
const HELD_OUT: &str = "0.2";

/// Takes a corpus through every stage for each recipe; `make all` passes its variables here
#[derive(clap::Args)]
#[command(after_help = "Example:\n  make all CORPUS=train.txt LABELS=labels.txt")]
pub struct Args {
    /// The posts [default: the built-in sample]
    #[arg(long)]
    corpus: Option<PathBuf>,
    #[arg(long, requires = "corpus")]
    labels: Option<PathBuf>,
    /// If it has no labels, each system's verdicts go to OUT/NAME.txt, and there is no report
    #[arg(long)]
    test: Option<PathBuf>,
    #[arg(long, requires = "test")]
    test_labels: Option<PathBuf>,
    #[arg(long)]
    unlabelled: Vec<PathBuf>,
    #[arg(long, conflicts_with = "unlabelled")]
    vectors: Option<PathBuf>,
    /// [default: fast, ngram-svm and the papers]
    #[arg(long = "recipe", value_delimiter = ',')]
    recipes: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    words: WordsFlag,
    #[command(flatten)]
    seed: Seed,
    #[arg(long, default_value = "auto")]
    device: String,
    #[arg(long)]
    out: PathBuf,
    /// The folder of the stage binaries and of Cargo's lists of their sources
    #[arg(long)]
    binaries: PathBuf,
    /// Cargo.lock, which stands for the libraries in every stage
    #[arg(long)]
    lock_file: PathBuf,
    /// More options for ingest
    #[arg(last = true)]
    ingest_options: Vec<OsString>,
}

pub fn run(mut args: Args) -> Result<()> {
    if args.recipes.is_empty() {
        args.recipes = bronca_recipe::COMPARED.map(str::to_owned).into();
    }
    let plans = plans(&args.recipes, &args.words.after(&args.overrides.settings)?)?;
    // Not on `out` itself, which summarize locks.
    let stamps = args.out.join(".stamps");
    let _lock = FolderLock::acquire(&stamps)?;
    let mut runner = Runner::new(&args.binaries, &args.lock_file, &stamps);

    let ingest = match &args.corpus {
        Some(corpus) => Job::new("ingest").file(None, corpus),
        None => Job::new("ingest").argument("--sample"),
    };
    let mut ingest = ingest
        .files("--labels", &args.labels)
        .files("--test", &args.test)
        .files("--test-labels", &args.test_labels)
        .seed(args.seed);
    if args.test.is_none() {
        ingest = ingest.argument("--or-hold-out").argument(HELD_OUT);
    }
    let ingest = args.ingest_options.iter().fold(ingest, Job::argument);
    let corpus = runner.run(ingest, &args.out.join("corpus.parquet"))?;

    let tested = Roles::read(&Artifact::open_as(&corpus.path, CORPUS)?)?.labelled(Split::Test);
    if args.test.is_some() && tested.rows.is_empty() {
        submit(&mut runner, &args, &corpus, &plans)
    } else {
        compare(&mut runner, &args, &corpus, &plans)
    }
}

fn compare(runner: &mut Runner, args: &Args, corpus: &Made, plans: &[Plan]) -> Result<()> {
    let mut summarize = Job::new("summarize").after(None, corpus);
    for plan in plans {
        let folder = args.out.join(plan.recipe.name());
        let mut maker = Maker { runner, args, corpus, searched: None };
        let scores = maker.scores(plan, &folder.join("scores.parquet"))?;
        summarize =
            summarize.path(None, &folder).cause(plan.recipe.name().into()).depends_on(&scores);
    }
    runner.run(summarize.writes_only(&bronca_report::RESULT_FILES), &args.out)?;

    if runner.is_idle() {
        note(format!("{} is up to date; its results are in report.html", args.out.display()));
    }
    Ok(())
}

fn submit(runner: &mut Runner, args: &Args, corpus: &Made, plans: &[Plan]) -> Result<()> {
    note(
        "the test posts have no labels, so each system writes a submission and there is no report",
    );
    for plan in plans {
        let submission = args.out.join(plan.recipe.name()).with_added_extension("txt");
        let inputs = [&args.corpus, &args.labels, &args.test, &args.vectors, &args.words.path];
        protect_inputs(&submission, inputs.into_iter().flatten().chain(&args.unlabelled))?;
        Maker { runner, args, corpus, searched: None }.scores(plan, &submission)?;
        print(submission.display())?;
    }
    Ok(())
}
