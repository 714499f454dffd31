//! What `train` and `evaluate` share: their flags, and one resumable fit with its progress.

use std::path::Path;

use anyhow::{Context, Result};
use bronca_artifact::{Labelled, Origin};
use bronca_device::{DeviceChoice, DeviceFlag};
use bronca_member::{SharedFile, Trained, Training};
use bronca_pipeline::{Adapted, Plan, Start};
use bronca_search::Outcome;
use bronca_stage::{
    Console, Corpus, Overrides, Seed, Source, TestRows, WordSources, WordsFlag, note,
};
use bronca_task::LabelledPosts;

#[derive(clap::Args)]
pub struct FitFlags {
    #[command(flatten)]
    pub source: Source,

    #[command(flatten)]
    overrides: Overrides,

    #[command(flatten)]
    words: WordsFlag,

    #[command(flatten)]
    vectors: WordSources,

    #[command(flatten)]
    pub seed: Seed,

    #[command(flatten)]
    device: DeviceFlag,
}

impl FitFlags {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.source.paths().chain(self.vectors.paths()).chain(self.words.path.as_deref())
    }

    pub fn plans(&self, recipes: &[String]) -> Result<Vec<Plan>> {
        Ok(bronca_pipeline::plans(recipes, &self.words.after(&self.overrides.settings)?)?)
    }

    /// Reads all that `plans` need.
    pub fn read(&self, command: &str, plans: &[Plan], tests: &TestRows) -> Result<Materials> {
        let device = self.device.choice;
        let corpus = Corpus::ingest(&self.source, tests, self.seed.value)?;
        let origin = corpus.origin(command).with_seed(self.seed.value);
        let mut materials = Materials {
            name: self.source.name(),
            seed: self.seed.value,
            corpus,
            origin,
            device,
            unlabelled: Vec::new(),
            vectors: None,
        };
        if plans.iter().any(Plan::reads_unlabelled) {
            materials.unlabelled = self.vectors.read_unlabelled()?;
            materials.vectors = self.vectors.vectors.as_deref().map(SharedFile::new);
            materials.origin = self.vectors.add_to(materials.origin)?;
        } else if self.vectors.paths().next().is_some() {
            note(
                "--unlabelled and --vectors are not used: no recipe here has word vectors or a teacher",
            );
        }
        Ok(materials)
    }
}

pub struct Materials {
    pub name: String,
    pub corpus: Corpus,
    pub origin: Origin,
    pub device: DeviceChoice,
    seed: u64,
    unlabelled: Vec<String>,
    vectors: Option<SharedFile>,
}

impl Materials {
    pub fn adapt(&self, start: Start, plan: &Plan, rows: &Labelled) -> Result<Adapted> {
        let Labelled { rows, labels, groups } = rows;
        let training = Training {
            posts: LabelledPosts { texts: &self.corpus.texts_of(rows), labels, groups },
            unlabelled: &[],
            vectors: None,
            device: self.device,
            seed: self.seed,
            observer: &Console::default(),
        };
        let adapted = start.adapt(plan, training, &self.origin);
        adapted.with_context(|| format!("cannot adapt the model to {}", self.name))
    }

    /// Fits on `rows`, with nothing that duplicates `tests`, and hands the result to `keep`.
    /// Until that succeeds, work in progress stays beside `out` for the next run to go on from.
    pub fn fit<T>(
        &self,
        plan: &Plan,
        rows: &Labelled,
        tests: &[&str],
        out: &Path,
        keep: impl FnOnce(Trained, Option<Outcome>, &Console) -> Result<T>,
    ) -> Result<T> {
        let own = self.corpus.roles.unlabelled().map(|row| self.corpus.texts[row].as_str());
        let unlabelled = own.chain(self.unlabelled.iter().map(String::as_str)).collect();
        let recipes = Vec::from_iter(plan.recipes().into_iter().map(|recipe| recipe.sections()));
        let console =
            Console::resumable(out, &self.origin.clone().with_settings("recipes", &recipes));
        let Labelled { rows, labels, groups } = rows;
        let training = Training {
            posts: LabelledPosts { texts: &self.corpus.texts_of(rows), labels, groups },
            unlabelled: &bronca_split::unlike(unlabelled, |text| text, tests),
            vectors: self.vectors.as_ref(),
            device: self.device,
            seed: self.seed,
            observer: &console,
        };
        let (trained, search) = bronca_pipeline::fit(plan, training, &self.origin)
            .with_context(|| format!("cannot train {} on {}", plan.recipe.name(), self.name))?;
        let kept = keep(trained, search, &console)?;
        console.discard_checkpoints();
        Ok(kept)
    }
}
