//! Reads a request's body, for as long as it keeps coming.

use std::pin::pin;
use std::time::Duration;

use axum::body::Body;
use http_body_util::BodyExt;
use tokio::time::{Instant, sleep, timeout_at};

use crate::limits::PATIENCE_WHEN_STOPPING;
use crate::refusal::Refusal;
use crate::service::Service;

/// A body that brings fewer bytes than this within `--timeout` has stalled.
const LEAST_PROGRESS: usize = 64 << 10;

impl Service {
    pub async fn read_body(&self, body: Body, limit: usize) -> Result<Vec<u8>, Refusal> {
        let stopped = pin!(async {
            self.stopping.begun().await;
            sleep(PATIENCE_WHEN_STOPPING).await;
        });
        tokio::select! {
            biased;
            bytes = read(body, limit, self.limits.timeout) => bytes,
            () = stopped => Err(Refusal::unavailable("the server is stopping: try again")),
        }
    }
}

async fn read(mut body: Body, limit: usize, patience: Duration) -> Result<Vec<u8>, Refusal> {
    let stalled =
        |_| Refusal::unavailable(format!("the upload stalled for {patience:?}: try again"));
    let mut bytes = Vec::new();
    let (mut deadline, mut expected) = (Instant::now() + patience, LEAST_PROGRESS);
    while let Some(frame) = timeout_at(deadline, body.frame()).await.map_err(stalled)? {
        let frame = frame.map_err(|_| Refusal::invalid("the request was cut short"))?;
        let part = frame.into_data().unwrap_or_default();
        if bytes.len() + part.len() > limit {
            let message = format!("the request is over {limit} bytes: send less at once");
            return Err(Refusal::too_large(message));
        }
        bytes.extend_from_slice(&part);
        if bytes.len() >= expected {
            (deadline, expected) = (Instant::now() + patience, bytes.len() + LEAST_PROGRESS);
        }
    }
    Ok(bytes)
}
