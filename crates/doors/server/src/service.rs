//! What all requests share.

use std::io;
use std::sync::Arc;

use bronca_model::{Model, Span};

use crate::Batcher;
use crate::guard::Guard;
use crate::limits::Limits;
use crate::metrics::Metrics;

/// Some 300 tweets: enough to fill a network's products, and a short wait for the next request.
const SCORING_BATCH_BYTES: usize = 32 << 10;
/// Explaining scores a post again for each of its words.
const EXPLAINING_BATCH_BYTES: usize = 2 << 10;

pub struct Service {
    pub model: Arc<Model>,
    pub scores: Batcher<f64>,
    /// Apart from `scores`, which would otherwise wait for its slower batches.
    pub explanations: Batcher<Vec<Span>>,
    pub guard: Guard,
    pub limits: Limits,
    pub metrics: Metrics,
}

pub type Shared = axum::extract::State<Arc<Service>>;

impl Service {
    pub fn start(model: Model, guard: Guard, limits: Limits) -> io::Result<Arc<Self>> {
        let (model, metrics) = (Arc::new(model), Metrics::new());

        let (scorer, batch_posts) = (Arc::clone(&model), metrics.batch_posts.clone());
        let scores = Batcher::start(SCORING_BATCH_BYTES, move |texts| {
            batch_posts.observe(texts.len() as f64);
            scorer.probabilities(texts)
        })?;
        let explainer = Arc::clone(&model);
        let explanations =
            Batcher::start(EXPLAINING_BATCH_BYTES, move |texts| explainer.explain(texts))?;

        Ok(Arc::new(Self { model, scores, explanations, guard, limits, metrics }))
    }
}
