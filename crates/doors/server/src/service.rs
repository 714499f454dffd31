//! A model with all that requests need to ask it, and the place that holds the current one.

use std::mem;
use std::sync::{Arc, RwLock};

use axum::extract::{FromRef, State};
use bronca_model::{Explanation, Model};
use bronca_task::ScoreColumn;

use crate::connections::Stopping;
use crate::health::Health;
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::scored::ScoredPost;
use crate::source::Source;
use crate::{BatchFailed, Lanes};

/// Some 300 tweets: enough to fill a network's products, and a short wait for the next request.
const SCORING_BATCH_BYTES: usize = 32 << 10;
/// Explaining scores a post again for each of its words.
const EXPLAINING_BATCH_BYTES: usize = 2 << 10;
/// A short request holds any one tweet, and a linear model answers hundreds of them in a moment.
const SHORT_SCORING_BYTES: usize = 2 << 10;
const SHORT_EXPLAINING_BYTES: usize = 512;

/// What stays the same from one model to the next.
#[derive(Clone)]
pub struct Setting {
    pub source: Arc<Source>,
    pub limits: Limits,
    pub metrics: Arc<Metrics>,
    pub stopping: Stopping,
}

pub struct Service {
    pub model: Arc<Model>,
    /// 1 for the model that the server started with, and one more for each that followed.
    pub generation: u64,
    pub score_columns: Vec<(String, ScoreColumn)>,
    scores: Lanes<ScoredPost>,
    /// Apart from `scores`, which would otherwise wait for its slower batches.
    pub explanations: Lanes<Explanation>,
    pub health: Health,
    pub source: Arc<Source>,
    pub limits: Limits,
    pub metrics: Arc<Metrics>,
    pub stopping: Stopping,
}

/// The service that was current when a request came in. The request keeps it to the end, so no
/// answer mixes two models, and an earlier model is freed when its last request has gone.
pub type Shared = State<Arc<Service>>;

impl Service {
    /// Loads the model as it is now.
    pub fn start(setting: Setting, generation: u64) -> anyhow::Result<Self> {
        let Setting { source, limits, metrics, stopping } = setting;
        let model = Arc::new(source.load()?);

        let (scorer, batch_posts) = (Arc::clone(&model), metrics.batch_posts.clone());
        let scores =
            Lanes::start(SHORT_SCORING_BYTES, SCORING_BATCH_BYTES, move |texts, observer| {
                batch_posts.observe(texts.len() as f64);
                scorer.score_observed(texts, observer).map(ScoredPost::each_of)
            })?;
        let explainer = Arc::clone(&model);
        let explanations =
            Lanes::start(SHORT_EXPLAINING_BYTES, EXPLAINING_BATCH_BYTES, move |texts, _| {
                explainer.explain(texts)
            })?;

        Ok(Self {
            score_columns: model.task().score_columns(),
            health: Health::default(),
            model,
            generation,
            scores,
            explanations,
            source,
            limits,
            metrics,
            stopping,
        })
    }

    pub async fn score(&self, texts: &[impl AsRef<str>]) -> Result<Vec<ScoredPost>, BatchFailed> {
        self.health.record(self.scores.run(texts).await)
    }
}

/// The service that new requests get.
#[derive(Clone)]
pub struct Current(Arc<RwLock<Arc<Service>>>);

impl Current {
    pub fn new(service: Service) -> Self {
        Self(Arc::new(RwLock::new(Arc::new(service))))
    }

    pub fn get(&self) -> Arc<Service> {
        Arc::clone(&self.0.read().expect("no holder panics"))
    }

    pub fn set(&self, service: Service) {
        // Freed only once the lock is, so that no request waits for that.
        let _earlier =
            mem::replace(&mut *self.0.write().expect("no holder panics"), service.into());
    }
}

impl FromRef<Current> for Arc<Service> {
    fn from_ref(current: &Current) -> Self {
        current.get()
    }
}
