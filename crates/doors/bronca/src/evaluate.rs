use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bronca_artifact::{Labelled, Split};
use bronca_member::Trained;
use bronca_pipeline::Plan;
use bronca_report::{
    Evaluation, Gathering, RESULT_FILES, ReportError, ResultsFolder, Row, Run, System,
};
use bronca_search::Outcome;
use bronca_stage::{Console, TestRows, note, print, protect_inputs};
use bronca_task::Scores;

use crate::fitting::{FitFlags, Materials};

const DEFAULT_FOLDS: usize = 10;

/// Compares recipes on the same folds or test file: results.parquet, predictions.parquet and report.html
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca evaluate posts.csv --recipe ngram-svm --recipe galileo-2020-cnn --folds 5 --out results")]
pub struct Args {
    /// A built-in recipe or a file; may be repeated. One that searches does so within each fold
    #[arg(long = "recipe", value_name = "NAME|FILE", default_value = bronca_recipe::DEFAULT)]
    recipes: Vec<String>,

    #[command(flatten)]
    flags: FitFlags,

    /// Cross-validates on this many stratified folds, with duplicates kept together and any test
    /// rows left out [default: the corpus's own test rows if it has any, and otherwise 10]
    #[arg(long, value_name = "K", conflicts_with_all = ["test", "hold_out"])]
    folds: Option<usize>,

    #[command(flatten)]
    tests: TestRows,

    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

/// One fit, and the rows to test it on, as positions among all the tested rows.
struct Round {
    train: Labelled,
    test: Vec<usize>,
}

pub fn run(Args { recipes, flags, folds, tests, out }: Args) -> Result<()> {
    let plans = flags.plans(&recipes)?;
    for name in RESULT_FILES {
        protect_inputs(&out.join(name), flags.paths().chain(tests.paths()))?;
    }
    let results = ResultsFolder::claim(&out)?;
    let materials = flags.read("evaluate", &plans, &tests)?;
    let (corpus, origin) = (&materials.corpus, &materials.origin);

    let [train, test] = [Split::Train, Split::Test].map(|split| corpus.roles.labelled(split));
    let has_tests = tests.is_given() || !test.rows.is_empty();
    let folds = folds.or((!has_tests).then_some(DEFAULT_FOLDS));
    let (rounds, tested) = match folds {
        Some(folds) => {
            let rounds = cross_validation(&train, folds, flags.seed.value)
                .with_context(|| format!("cannot split {} into --folds {folds}", materials.name))?;
            (rounds, train)
        }
        None => (vec![Round { train, test: (0..test.rows.len()).collect() }], test),
    };
    ensure!(!tested.rows.is_empty(), ReportError::NoRows);

    let mut rows = Row::all(&tested, &corpus.ids, &corpus.texts);
    if folds.is_some() {
        for (fold, round) in (1..).zip(&rounds) {
            round.test.iter().for_each(|&position| rows[position].fold = Some(fold));
        }
    }
    let systems = plans.iter().map(|plan| try_out(plan, &materials, &tested, &rounds, &out));
    let systems = systems.collect::<Result<_>>()?;
    let run = Run::new(origin, corpus.header.to_string(), &corpus.roles, folds);
    let evaluation = Evaluation { rows, labels: tested.labels, systems, run };
    print(results.write(&evaluation, origin, &Console::default())?)
}

fn cross_validation(rows: &Labelled, folds: usize, seed: u64) -> Result<Vec<Round>> {
    let folds = bronca_split::folds(&rows.labels, &rows.groups, folds, seed)?.into_iter();
    Ok(folds.map(|fold| Round { train: rows.subset(&fold.train), test: fold.test }).collect())
}

fn try_out(
    plan: &Plan,
    materials: &Materials,
    tested: &Labelled,
    rounds: &[Round],
    out: &Path,
) -> Result<System> {
    let (name, corpus) = (plan.recipe.name(), &materials.corpus);
    let own_tests = corpus.texts_of(&Vec::from_iter(corpus.roles.rows(Split::Test)));
    let mut gathering = Gathering::default();
    let mut scores = Scores::blank(tested.labels.task(), tested.rows.len());
    for (number, round) in (1..).zip(rounds) {
        note(format!("{name}: fit {number} of {}", rounds.len()));
        let texts = corpus.texts_of(&tested.subset(&round.test).rows);
        let unseen = [&texts[..], &own_tests].concat();
        let in_progress = out.join(format!("{name}.fold-{number}"));
        let test = |mut trained: Trained, search: Option<Outcome>, console: &Console| {
            let log = search.map(|outcome| outcome.log);
            // A model records only the winner, and the page has to say how to repeat the run.
            if let Some(section) = plan.recipe.sections().get("search") {
                trained.origin = trained.origin.with_settings("search", section);
            }
            Ok(gathering.add(trained, log.as_ref(), materials.device, console)?.score(&texts)?)
        };
        let answers = materials.fit(plan, &round.train, &unseen, &in_progress, test)?;
        scores.set_rows(round.test.iter().copied(), &answers);
    }
    Ok(gathering.into_system(name, scores)?)
}
