//! What all requests share.

use std::sync::Arc;

use bronca_model::{Explanation, Model};
use bronca_task::ScoreColumn;

use crate::connections::Stopping;
use crate::guard::Guard;
use crate::health::Health;
use crate::limits::Limits;
use crate::metrics::Metrics;
use crate::scored::ScoredPost;
use crate::{BatchFailed, Lanes};

/// Some 300 tweets: enough to fill a network's products, and a short wait for the next request.
const SCORING_BATCH_BYTES: usize = 32 << 10;
/// Explaining scores a post again for each of its words.
const EXPLAINING_BATCH_BYTES: usize = 2 << 10;
/// A short request holds any one tweet, and a linear model answers hundreds of them in a moment.
const SHORT_SCORING_BYTES: usize = 2 << 10;
const SHORT_EXPLAINING_BYTES: usize = 512;

pub struct Service {
    pub model: Arc<Model>,
    pub score_columns: Vec<(String, ScoreColumn)>,
    scores: Lanes<ScoredPost>,
    /// Apart from `scores`, which would otherwise wait for its slower batches.
    pub explanations: Lanes<Explanation>,
    pub guard: Guard,
    pub limits: Limits,
    pub metrics: Metrics,
    pub health: Health,
    pub stopping: Stopping,
}

pub type Shared = axum::extract::State<Arc<Service>>;

impl Service {
    pub fn start(
        model: Model,
        guard: Guard,
        limits: Limits,
        stopping: Stopping,
    ) -> anyhow::Result<Arc<Self>> {
        let (model, metrics) = (Arc::new(model), Metrics::new());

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

        let (score_columns, health) = (model.task().score_columns(), Health::default());
        Ok(Arc::new(Self {
            model,
            score_columns,
            scores,
            explanations,
            guard,
            limits,
            metrics,
            health,
            stopping,
        }))
    }

    pub async fn score(&self, texts: &[impl AsRef<str>]) -> Result<Vec<ScoredPost>, BatchFailed> {
        self.health.record(self.scores.run(texts).await)
    }
}
