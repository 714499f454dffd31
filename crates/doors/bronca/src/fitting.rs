//! What `train` and `evaluate` share: their flags, and one resumable fit with its progress.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use bronca_artifact::{Labelled, Origin};
use bronca_pipeline::{Plan, Trained, Training};
use bronca_rnn::Device;
use bronca_stage::{Overrides, Seed, note};
use bronca_stage_embed::VectorSources;
use bronca_stage_ingest::{Corpus, Source, TestRows};
use bronca_stage_train_rnn::DeviceFlag;
use bronca_vectors::WordVectors;

use crate::watch::Resumable;

#[derive(clap::Args)]
pub struct FitFlags {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    overrides: Overrides,

    #[command(flatten)]
    vectors: VectorSources,

    #[command(flatten)]
    pub seed: Seed,

    #[command(flatten)]
    device: DeviceFlag,
}

impl FitFlags {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.source.paths().chain(self.vectors.paths())
    }

    pub fn plans(&self, recipes: &[String]) -> Result<Vec<Plan>> {
        Ok(bronca_pipeline::plans(recipes, &self.overrides.settings)?)
    }

    /// Reads all that `plans` need.
    pub fn read(&self, command: &str, plans: &[Plan], tests: &TestRows) -> Result<Materials> {
        let device = self.device.select(plans.iter().any(Plan::runs_network))?;
        let corpus = Corpus::ingest(&self.source, tests, self.seed.value)?;
        let origin = Origin { sample: self.source.sample, ..Origin::new(command) }
            .with_input("posts", &corpus.fingerprint())
            .with_seed(self.seed.value);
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
            materials.vectors = self.vectors.read_vectors()?.map(Arc::new);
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
    pub device: Device,
    seed: u64,
    unlabelled: Vec<String>,
    vectors: Option<Arc<WordVectors>>,
}

impl Materials {
    /// Fits on `rows`, with nothing that duplicates `tests`, and hands the result to `keep`.
    /// Until that succeeds, work in progress stays beside `out` for the next run to go on from.
    pub fn fit<T>(
        &self,
        plan: &Plan,
        rows: &Labelled,
        tests: &[&str],
        out: &Path,
        keep: impl FnOnce(Trained) -> Result<T>,
    ) -> Result<T> {
        let own = self.corpus.roles.unlabelled().map(|row| self.corpus.texts[row].as_str());
        let unlabelled = own.chain(self.unlabelled.iter().map(String::as_str)).collect();
        let training = Training {
            texts: &self.corpus.texts_of(&rows.rows),
            labels: &rows.labels,
            groups: &rows.groups,
            unlabelled: &bronca_split::unlike(unlabelled, |text| text, tests),
            vectors: self.vectors.as_ref(),
            device: &self.device,
            seed: self.seed,
        };

        let (name, device) = (plan.recipe.name(), self.device.describe());
        let watch = Resumable::new(name, out, self.origin.clone().with_input("device", &device));
        let trained = bronca_pipeline::fit(plan, training, &watch)
            .with_context(|| format!("cannot train {name} on {}", self.name))?;
        let kept = keep(trained)?;
        watch.discard_savepoints();
        Ok(kept)
    }
}
