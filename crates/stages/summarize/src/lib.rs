//! The summarize stage: systems' scores become result tables and a report.

mod scores;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bronca_artifact::{Artifact, ModelFolder, Origin, Split};
use bronca_device::DeviceChoice;
use bronca_model::open_trained;
use bronca_report::{Evaluation, Gathering, Question, ResultsFolder, Row, Run, System};
use bronca_search::{LOG_FILE, TrialLog};
use bronca_stage::{Console, Corpus, WordSources, print, protect_inputs};
use bronca_table::Stored;

use scores::Check;

/// Compares systems on a corpus's test rows: tables, figures and report.html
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
    ResultsFolder::files(&out).try_for_each(|file| protect_inputs(&file, [&corpus]))?;
    let results = ResultsFolder::claim(&out)?;
    let artifact = bronca_edited::corpus(&corpus, &Console::default())?;
    let corpus = Corpus::load(&artifact)?;
    let tested = corpus.roles.labelled(Split::Test);

    let mut origin = artifact.origin_of("summarize");
    let mut read = |folder: &PathBuf| {
        let model = ModelFolder::open(&folder.join("model"))?;
        bronca_edited::require_same_test_rows(model.manifest(), &artifact)?;
        add_word_sources(&mut origin, model.origin());
        read_system(folder, &corpus)
    };
    let evaluation = Evaluation {
        systems: systems.iter().map(&mut read).collect::<Result<_>>()?,
        rows: Row::all(&tested, &corpus.ids, &corpus.texts, origin.seed.unwrap_or_default()),
        labels: tested.labels,
        run: Run::new(&origin, corpus.header.to_string(), Run::held_out(&corpus.roles)),
        question: Question::default(),
    };
    print(results.write(&evaluation, &origin, &Console::default())?)
}

fn add_word_sources(origin: &mut Origin, model: &Origin) {
    let inputs = model.inputs.clone().into_iter();
    origin.inputs.extend(inputs.filter(|(kind, _)| WordSources::names(kind)));
}

fn read_system(folder: &Path, corpus: &Corpus) -> Result<System> {
    let (model_path, scores_path) = (folder.join("model"), folder.join("scores.parquet"));
    let scores = scores::read(&scores_path, corpus)?;
    let log = Some(folder.join("search").join(LOG_FILE)).filter(|path| path.exists());
    let log = log.map(|path| Artifact::open_as(&path, TrialLog::KIND)?.load()).transpose()?;

    let trained = open_trained(&model_path)?;
    let is_linear = trained.members.iter().all(|member| member.kind() == bronca_svm::KIND.name);
    let check = if is_linear { Check::LINEAR } else { Check::NEURAL };
    let mut gathering = Gathering::default();
    let model = gathering.add(trained, log.as_ref(), DeviceChoice::Cpu, &Console::default())?;
    scores::require_from(&model, &scores_path, check).with_context(|| {
        let (scores, model) = (scores_path.display(), model_path.display());
        format!("{scores} did not come from {model} as it is: run score --split test again")
    })?;

    let folder = std::path::absolute(folder)?;
    Ok(gathering.into_system(&folder.file_name().unwrap_or_default().to_string_lossy(), scores)?)
}
