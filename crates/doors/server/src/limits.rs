//! Bounds on size, time and concurrency, which together bound memory.

use std::num::{NonZeroU32, NonZeroUsize};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::Semaphore;

use crate::refusal::Refusal;

/// How many times longer than a request a whole file may take.
const FILE_PATIENCE: u32 = 30;
const FILES_AT_ONCE: usize = 2;
/// How long a server that is stopping waits for a client to send or to read.
pub const PATIENCE_WHEN_STOPPING: Duration = Duration::from_secs(2);

#[derive(clap::Args, Clone, Copy)]
pub struct Limits {
    /// The largest JSON request
    #[arg(long, value_name = "BYTES", default_value = "1048576")]
    pub max_body: NonZeroUsize,

    /// The most posts in one JSON request
    #[arg(long, value_name = "N", default_value = "1000")]
    pub max_batch: NonZeroUsize,

    /// The most requests in flight; further ones get 429 at once
    #[arg(long, value_name = "N", default_value = "256")]
    max_requests: NonZeroU32,

    /// A request that takes longer gets 503; the page's files get 30 times as long, unless they stall
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,

    /// The most open connections; a further one takes the place of the idlest
    #[arg(long, value_name = "N", default_value = "900")]
    pub max_connections: NonZeroUsize,

    /// A connection that neither asks nor reads for this long is closed
    #[arg(long, value_name = "SECONDS", default_value = "75", value_parser = seconds)]
    pub idle_timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number from 0.001 to 3600")
}

impl Limits {
    pub fn file_time(&self) -> Duration {
        self.timeout * FILE_PATIENCE
    }

    pub fn check_batch(&self, posts: usize) -> Result<(), Refusal> {
        let limit = self.max_batch.get();
        if posts > limit {
            return Err(Refusal::too_large(format!("{posts} posts: send at most {limit} at once")));
        }
        Ok(())
    }

    pub fn for_posts(&self) -> Admission {
        Admission::new(self.max_requests.get() as usize, self.timeout)
    }

    pub fn for_files(&self) -> Admission {
        Admission::new(FILES_AT_ONCE, self.file_time())
    }
}

/// How many requests of a kind may be in flight, and for how long, the upload included.
#[derive(Clone)]
pub struct Admission {
    places: Arc<Semaphore>,
    time: Duration,
}

impl Admission {
    fn new(places: usize, time: Duration) -> Self {
        Self { places: Arc::new(Semaphore::new(places)), time }
    }
}

pub async fn admit(
    State(Admission { places, time }): State<Admission>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let Ok(_place) = places.try_acquire() else {
        let message = "too many requests are in flight: try again in a moment";
        return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
    };
    tokio::time::timeout(time, next.run(request)).await.map_err(|_| {
        Refusal::unavailable(format!(
            "the request took over {time:?}: try again, or send less at once"
        ))
    })
}
