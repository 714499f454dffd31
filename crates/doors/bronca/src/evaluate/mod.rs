//! Sets systems side by side on the same rows: recipes, trained models and others' predictions.

mod columns;
mod grid;
mod models;
mod predictions;
mod protocol;
mod trainee;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bronca_metrics::Metric;
use bronca_report::{Evaluation, Question, ResultsFolder, Run, metric_column};
use bronca_stage::{Console, TestRows, print, protect_inputs};

use crate::fitting::FitFlags;
use columns::Columns;
use grid::GridAxis;
use models::TrainedModel;
use predictions::PredictionsFile;
use protocol::Protocol;

/// Compares recipes, trained models and other systems' predictions on the same rows: tables, figures and report.html
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca evaluate posts.csv --recipe ngram-svm --recipe galileo-2020-cnn --folds 5 --out results\n  \
    bronca evaluate posts.csv --grid train-svm.c=0.05,0.5 --seed 1 --seed 2 --out ablation\n  \
    bronca evaluate one.csv other.csv --model ready --out elsewhere")]
pub struct Args {
    /// A built-in recipe or a file; may be repeated. One that searches does so within each fold
    /// [default: fast, unless there is a --model]
    #[arg(long = "recipe", value_name = "NAME|FILE")]
    recipes: Vec<String>,

    /// Tries each of these values of a setting; if repeated, every combination
    #[arg(long, value_name = "SECTION.KEY=A,B")]
    grid: Vec<GridAxis>,

    /// A trained model (a folder, ready or ready-large), which is tested as it is; may be repeated.
    /// With no recipe, each file's test rows are tested, or all its rows if it marks none
    #[arg(long = "model", value_name = "MODEL")]
    models: Vec<PathBuf>,

    /// Another system's answers: a table with id, and probability or a verdict; may be repeated
    #[arg(long, value_name = "NAME=FILE")]
    predictions: Vec<PredictionsFile>,

    #[command(flatten)]
    flags: FitFlags,

    /// Each seed splits and trains anew, and several give a mean and a deviation; may be repeated
    #[arg(long = "seed", value_name = "N", default_value = "0")]
    seeds: Vec<u64>,

    /// Cross-validates on this many stratified folds, with duplicates kept together and any test
    /// rows left out [default: the corpus's own test rows if it has any, and otherwise 10]
    #[arg(long, value_name = "K", conflicts_with_all = ["test", "hold_out"])]
    folds: Option<usize>,

    #[command(flatten)]
    tests: TestRows,

    /// Also trains on a sixteenth, an eighth, a quarter and half of the training rows
    #[arg(long)]
    learning_curve: bool,

    /// Also gives the results for each value of this column, or with `file` for each file; may be repeated
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,

    /// The system that the others are compared with [default: the best]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,

    /// What systems are ranked and compared by: f1, precision, recall, macro_f1, accuracy or auc
    #[arg(long, value_name = "M", default_value = "f1", value_parser = metric_named)]
    metric: Metric,

    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

/// By the name of its column, which may also be typed with a hyphen.
fn metric_named(typed: &str) -> Result<Metric> {
    let (typed, names) = (typed.replace('-', "_").to_lowercase(), Metric::ALL.map(metric_column));
    let place = names.iter().position(|name| *name == typed);
    Ok(Metric::ALL[place.with_context(|| format!("choose from {}", names.join(", ")))?])
}

pub fn run(mut args: Args) -> Result<()> {
    if args.recipes.is_empty() && args.models.is_empty() {
        args.recipes.push(bronca_recipe::DEFAULT.to_owned());
    }
    args.check()?;
    let trainees = grid::trainees(&args.flags, &args.recipes, &args.grid)?;
    let models = TrainedModel::open_all(&args.models)?;
    let names = trainees.iter().map(|it| &it.name).chain(models.iter().map(|it| &it.name));
    let names = names.chain(args.predictions.iter().map(|it| &it.name)).map(String::as_str);
    let question =
        Question { metric: args.metric, baseline: args.baseline.take(), columns: Vec::new() };
    question.check(&Vec::from_iter(names))?;

    ResultsFolder::files(&args.out).try_for_each(|file| protect_inputs(&file, args.inputs()))?;
    let results = ResultsFolder::claim(&args.out)?;
    let Args { mut flags, seeds, folds, tests, by, out, .. } = args;
    if trainees.is_empty() {
        flags.source.set_task(models[0].task())?;
    }
    let mut columns = Columns::new(by);
    let plans = Vec::from_iter(trainees.iter().map(|it| &it.plan));
    let first = flags.read("evaluate", &plans, &tests, seeds[0], |posts| columns.add(posts))?;
    let (names, cells) = columns.finish(&first.corpus, trainees.is_empty() && !tests.is_given())?;

    let protocol = |&seed: &u64| {
        let materials =
            if seed == seeds[0] { first.clone() } else { flags.redraw(&first, &tests, seed)? };
        match trainees.is_empty() {
            true => Protocol::for_trained_models(materials, &tests),
            false => Protocol::for_training(materials, &tests, folds),
        }
    };
    let protocols = seeds.iter().map(protocol).collect::<Result<Vec<_>>>()?;
    let (rows, labels) = protocol::tested(&protocols, &cells);
    let labels = if trainees.is_empty() { models::narrowed(labels) } else { labels };

    // These are quick, and may yet be refused.
    let others = args.predictions.iter().map(|file| file.read(&rows, &labels));
    let others = others.collect::<Result<Vec<_>>>()?;
    let models = models.into_iter().map(|model| model.test(&protocols, labels.task()));
    let models = models.collect::<Result<Vec<_>>>()?;
    let trained = trainee::try_out(&trainees, &protocols, args.learning_curve, &out)?;

    let run = Run::new(&first.origin, first.corpus.header.to_string(), protocols[0].split.clone());
    let systems = [trained, models, others].into_iter().flatten().collect();
    let question = Question { columns: names, ..question };
    let evaluation = Evaluation { rows, labels, systems, run, question };
    print(results.write(&evaluation, &first.origin, &Console::default())?)
}

impl Args {
    fn inputs(&self) -> impl Iterator<Item = &Path> {
        let predictions = self.predictions.iter().map(|file| file.path.as_path());
        self.flags.paths().chain(self.tests.paths()).chain(predictions)
    }

    /// Refuses what would have no effect.
    fn check(&self) -> Result<()> {
        let (seeds, is_drawn) = (&self.seeds, self.tests.is_drawn());
        if let Some(at) = (0..seeds.len()).find(|&at| seeds[..at].contains(&seeds[at])) {
            bail!("--seed {} is given twice: give each once", seeds[at]);
        }
        ensure!(
            seeds.len() == 1 || !is_drawn || self.flags.paths().all(|path| path != Path::new("-")),
            "each --seed holds out other rows, and standard input can be read only once: name a file"
        );
        let for_training = [
            ("--grid", !self.grid.is_empty()),
            ("--folds", self.folds.is_some()),
            ("--learning-curve", self.learning_curve),
            ("--set or --words", self.flags.changes_recipes()),
            ("a second --seed", seeds.len() > 1 && !is_drawn),
        ];
        for (flag, is_given) in for_training {
            ensure!(
                !is_given || !self.recipes.is_empty(),
                "{flag} has no effect on a trained --model: add a --recipe, or leave it out"
            );
        }
        Ok(())
    }
}
