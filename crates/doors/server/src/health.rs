//! Whether the model can score, by what became of the last request and by asking it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use axum::Json;
use bronca_model::{Model, ModelError};
use serde_json::{Value, json};

use crate::refusal::Refusal;
use crate::service::Shared;

/// A failure counts for this long, or until a success: clients may have been sent elsewhere.
const MEMORY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Health {
    failed: Mutex<Option<Instant>>,
    /// Anyone may ask, so one probe runs at a time.
    turn: Arc<tokio::sync::Mutex<()>>,
}

impl Health {
    pub fn record<T, E>(&self, outcome: Result<T, E>) -> Result<T, E> {
        *self.failed.lock().expect("no holder panics") = outcome.is_err().then(Instant::now);
        outcome
    }

    fn has_just_failed(&self) -> bool {
        self.failed.lock().expect("no holder panics").is_some_and(|at| at.elapsed() < MEMORY)
    }
}

pub async fn check(service: Shared) -> Result<Json<Value>, Refusal> {
    let turn = Arc::clone(&service.health.turn).lock_owned().await;
    let outcome = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        !service.health.has_just_failed() && probe(&service.model).is_ok()
    });
    match outcome.await {
        Ok(true) => Ok(Json(json!({"status": "ok"}))),
        _ => Err(Refusal::unavailable("the model fails to score: see the server's log")),
    }
}

pub fn probe(model: &Model) -> Result<(), ModelError> {
    model.score(&[&unseen_post()]).map(drop)
}

/// Has a word that no cache holds, so that a model which reads from its files must do so.
fn unseen_post() -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros().to_string();
    let word: String = now.bytes().map(|digit| char::from(digit - b'0' + b'a')).collect();
    format!("hola {word}")
}
