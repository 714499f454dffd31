use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bronca_artifact::{Labelled, Origin, Split};
use bronca_pipeline::{Classifier, Plan, Trained};
use bronca_report::{Evaluation, System};
use bronca_stage::note;
use bronca_stage_ingest::TestRows;
use bronca_stage_summarize::{ResultsFolder, evidence};

use crate::fitting::{FitFlags, Materials};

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

    /// Cross-validates on this many stratified folds, with duplicates kept together
    #[arg(long, value_name = "K", default_value_t = 10, conflicts_with_all = ["test", "hold_out"])]
    folds: usize,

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
    let results = ResultsFolder::claim(&out, &Vec::from_iter(flags.paths().chain(tests.paths())))?;
    let materials = flags.read("evaluate", &plans, &tests)?;
    let (corpus, origin) = (&materials.corpus, &materials.origin);

    let train = corpus.roles.labelled(Split::Train);
    let (tested, rounds, split) = if tests.is_given() {
        let tested = corpus.roles.labelled(Split::Test);
        let split = evidence::held_out(&corpus.roles);
        let test = (0..tested.rows.len()).collect();
        (tested, vec![Round { train, test }], split)
    } else {
        let rounds = bronca_split::folds(&train.labels, &train.groups, folds, flags.seed.value)
            .with_context(|| format!("cannot split {} into --folds {folds}", materials.name))?;
        let rounds = rounds
            .into_iter()
            .map(|fold| Round { train: train.subset(&fold.train), test: fold.test });
        let rounds = rounds.collect();
        (train, rounds, format!("{folds}-fold cross-validation"))
    };

    let mut rows = evidence::rows(corpus, &tested);
    if rounds.len() > 1 {
        for (fold, round) in (1..).zip(&rounds) {
            round.test.iter().for_each(|&position| rows[position].fold = Some(fold));
        }
    }
    let systems = plans.iter().map(|plan| try_out(plan, &materials, &tested, &rounds, &out));
    let systems = systems.collect::<Result<_>>()?;
    results.write(&Evaluation { rows, systems, run: evidence::run(origin, split) }, origin)
}

fn try_out(
    plan: &Plan,
    materials: &Materials,
    tested: &Labelled,
    rounds: &[Round],
    out: &Path,
) -> Result<System> {
    let name = plan.recipe.name();
    let mut origin = plan.add_to(Origin::default());
    if let Some(search) = plan.recipe.sections().get("search") {
        origin = origin.with_settings("search", search);
    }
    let mut system = System {
        name: name.to_owned(),
        recipe: evidence::recipe(&origin)?,
        probabilities: vec![0.0; tested.rows.len()],
        decisions: vec![false; tested.rows.len()],
        ..System::default()
    };

    let mut fairness = evidence::Fairness::default();
    for (number, round) in (1..).zip(rounds) {
        note(format!("{name}: fit {number} of {}", rounds.len()));
        let texts = materials.corpus.texts_of(&tested.subset(&round.test).rows);
        let in_progress = out.join(format!("{name}.fold-{number}"));
        let model = materials.fit(plan, &round.train, &texts, &in_progress, |trained| {
            if number == 1 {
                add_evidence(&mut system, &trained);
            }
            Ok(trained.into_model(&materials.device)?)
        })?;
        for (&position, probability) in round.test.iter().zip(model.probabilities(&texts)?) {
            system.probabilities[position] = probability;
            system.decisions[position] = probability >= model.threshold();
        }
        fairness.ask(&model)?;
    }
    system.fairness = fairness.rates();
    Ok(system)
}

fn add_evidence(system: &mut System, trained: &Trained) {
    // Last to first, so that of each kind the first member's stays.
    for member in trained.members.iter().rev() {
        match &member.classifier {
            Classifier::Svm { featurizer, svm } => {
                system.features = evidence::features(featurizer, svm)
            }
            Classifier::Rnn { log, .. } => system.epochs = evidence::epochs(log),
            Classifier::Encoder { .. } => {}
        }
    }
    if let Some(search) = &trained.search {
        system.trials = evidence::trials(&search.log);
    }
}
