//! The summarize stage: systems' scores become result tables and a report.

pub mod evidence;
mod results_folder;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bronca_artifact::{Artifact, CORPUS, MemberKind, ModelFolder, Owner, Split};
use bronca_input::{Labels, PostReader, ReadOptions};
use bronca_model::{DeviceChoice, Model};
use bronca_report::{Evaluation, Row, System};
use bronca_search::TrialLog;
use bronca_stage_embed::VectorSources;
use bronca_stage_ingest::Corpus;
use bronca_table::{Stored, Table};

pub use results_folder::{RESULT_FILES, ResultsFolder};

/// Compares systems on a corpus's test rows: results.parquet, predictions.parquet and report.html
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    bronca summarize artifacts/corpus.parquet artifacts/ngram-svm artifacts/unam-2019 --out results")]
pub struct Args {
    /// A corpus from ingest, with test rows
    corpus: PathBuf,

    /// A folder for each system, holding its model/ and the test rows' scores.parquet
    #[arg(required = true)]
    systems: Vec<PathBuf>,

    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Args { corpus, systems, out }: Args) -> Result<()> {
    let results = ResultsFolder::claim(&out, &[&corpus])?;
    let artifact = Artifact::open_as(&corpus, CORPUS)?;
    let corpus = Corpus::load(&artifact)?;
    let rows = evidence::rows(&corpus, &corpus.roles.labelled(Split::Test));

    let mut origin = artifact.origin_of("summarize");
    let mut read = |folder: &PathBuf| {
        let model = ModelFolder::open(&folder.join("model"))?;
        model.manifest().require_made_from(&artifact)?;
        let word_sources =
            model.origin().inputs.iter().filter(|(kind, _)| VectorSources::names(kind));
        origin.inputs.extend(word_sources.map(|(kind, checksum)| (kind.clone(), checksum.clone())));
        read_system(folder, &model, &rows)
    };
    let systems = systems.iter().map(&mut read).collect::<Result<_>>()?;

    let split = evidence::held_out(&corpus.roles);
    results.write(&Evaluation { rows, systems, run: evidence::run(&origin, split) }, &origin)
}

fn read_system(folder: &Path, model: &ModelFolder, rows: &[Row]) -> Result<System> {
    let name = std::path::absolute(folder)?.file_name().unwrap_or_default().display().to_string();
    let mut system =
        System { name, recipe: evidence::recipe(model.origin())?, ..System::default() };

    // Last to first, so that of each kind the first member's stays.
    for (index, kind) in model.members().iter().enumerate().rev() {
        let member = Owner::Member(index);
        match kind {
            MemberKind::Svm => {
                system.features = evidence::features(&model.load(member)?, &model.load(member)?)
            }
            MemberKind::Rnn => system.epochs = evidence::epochs(&model.load(member)?),
            MemberKind::Encoder => {}
        }
    }
    let mut fairness = evidence::Fairness::default();
    fairness.ask(&Model::open(&folder.join("model"), DeviceChoice::Cpu)?)?;
    system.fairness = fairness.rates();
    let log = folder.join("search").join(bronca_stage_search::LOG_FILE);
    if log.exists() {
        system.trials = evidence::trials(&Artifact::open_as(&log, TrialLog::KIND)?.load()?);
    }

    let scores = folder.join("scores.parquet");
    let remedy = || {
        format!("{} does not hold the test rows' scores: run score --split test", scores.display())
    };
    let mut texts = Vec::new();
    for posts in PostReader::open(&scores, &ReadOptions::default(), Labels::Required)? {
        let posts = posts?;
        let posts = posts.filter(&posts.labels.iter().map(Option::is_some).collect::<Vec<_>>());
        let table = Table::from_batch(Default::default(), &posts.others);
        system.probabilities.extend(table.column::<f64>("probability").with_context(remedy)?);
        system.decisions.extend(table.column::<bool>("aggressive").with_context(remedy)?);
        texts.extend(posts.texts.iter().flatten().map(str::to_owned));
    }
    ensure!(texts.iter().eq(rows.iter().map(|row| &row.text)), remedy());
    Ok(system)
}
