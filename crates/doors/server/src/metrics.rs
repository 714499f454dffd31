//! Counters for Prometheus. Their labels come from fixed sets, never from a request.

use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::service::Shared;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct Outcome {
    route: &'static str,
    code: u16,
}

pub struct Metrics {
    registry: Registry,
    requests: Family<Outcome, Counter>,
    seconds: Histogram,
    pub batch_posts: Histogram,
}

impl Metrics {
    pub fn new() -> Self {
        let requests = Family::<Outcome, Counter>::default();
        let seconds = Histogram::new(exponential_buckets(0.000_25, 2.0, 16));
        let batch_posts = Histogram::new(exponential_buckets(1.0, 2.0, 11));

        let mut registry = Registry::with_prefix("bronca");
        registry.register("requests", "Requests that ask the model", requests.clone());
        registry.register("request_seconds", "The time that those took", seconds.clone());
        registry.register("batch_posts", "Posts in each call of the model", batch_posts.clone());
        Self { registry, requests, seconds, batch_posts }
    }

    pub fn record(&self, route: &'static str, code: StatusCode, took: Duration) {
        self.requests.get_or_create(&Outcome { route, code: code.as_u16() }).inc();
        self.seconds.observe(took.as_secs_f64());
    }
}

pub async fn show(service: Shared) -> impl IntoResponse {
    let mut page = String::new();
    text::encode(&mut page, &service.metrics.registry).expect("a string takes any text");
    ([(header::CONTENT_TYPE, OPEN_METRICS)], page)
}
