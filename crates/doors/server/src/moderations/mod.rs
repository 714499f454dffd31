//! OpenAI's `moderations`, answered from our labels.
//!
//! A category that the model does not judge is null, and was applied to no type of input. `false`
//! and 0 would say that the post was found clean.

mod request;

use std::hash::{BuildHasher, RandomState};

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bronca_task::AGGRESSIVE;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::meaning::Meaning::{self, AllOf, AnyOf};
use crate::meaning::{Judge, lacking};
use crate::refusal::Refusal;
use crate::scored::ScoredPost;
use crate::service::Shared;

pub const PATH: &str = "/v1/moderations";

const CATEGORIES: [(&str, Option<Meaning>); 13] = [
    ("harassment", Some(AnyOf(&[AGGRESSIVE]))),
    ("harassment/threatening", Some(AnyOf(&["threat"]))),
    ("hate", Some(AnyOf(&["hate"]))),
    ("hate/threatening", Some(AllOf(&["hate", "threat"]))),
    ("illicit", None),
    ("illicit/violent", None),
    ("self-harm", None),
    ("self-harm/instructions", None),
    ("self-harm/intent", None),
    ("sexual", Some(AnyOf(&["sexual"]))),
    ("sexual/minors", None),
    ("violence", Some(AnyOf(&["threat"]))),
    ("violence/graphic", None),
];

/// A value for each category, which JSON shows under its name.
struct ByCategory<T>([T; CATEGORIES.len()]);

impl<T: Serialize> Serialize for ByCategory<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(CATEGORIES.iter().map(|(name, _)| name).zip(&self.0))
    }
}

impl ByCategory<Option<Judge>> {
    fn map<T>(&self, value: impl Fn(&Judge) -> T) -> ByCategory<Option<T>> {
        ByCategory(self.0.each_ref().map(|judge| judge.as_ref().map(&value)))
    }

    fn moderate(&self, post: &ScoredPost) -> Moderation {
        let categories = self.map(|judge| judge.holds(post));
        let applied = self.map(|_| ["text"].as_slice()).0.map(Option::unwrap_or_default);
        Moderation {
            flagged: categories.0.contains(&Some(true)),
            categories,
            category_scores: self.map(|judge| judge.probability(post)),
            category_applied_input_types: ByCategory(applied),
        }
    }
}

#[derive(Serialize)]
struct Answer {
    id: String,
    model: String,
    results: Vec<Moderation>,
}

#[derive(Serialize)]
struct Moderation {
    flagged: bool,
    categories: ByCategory<Option<bool>>,
    category_scores: ByCategory<Option<f64>>,
    category_applied_input_types: ByCategory<&'static [&'static str]>,
}

pub async fn create(service: Shared, body: Body) -> Result<Response, Refusal> {
    let texts = request::posts_in(&service.read_body(body, service.limits.max_body.get()).await?)?;
    service.limits.check_batch(texts.len())?;
    let task = service.model.task();
    let judges = ByCategory(CATEGORIES.map(|(_, meaning)| meaning?.judge(task).ok()));
    if judges.0.iter().all(Option::is_none) {
        return Err(Refusal::invalid(lacking(PATH, AGGRESSIVE, task)));
    }

    let answer = Answer {
        id: format!("modr-{:016x}", RandomState::new().hash_one(())),
        model: format!("bronca-{}", service.source.name()),
        results: service.score(&texts).await?.iter().map(|post| judges.moderate(post)).collect(),
    };
    Ok(Json(answer).into_response())
}

/// Rewrites a refusal as OpenAI's clients read one. Those with strict types take no number as `code`.
pub async fn in_its_form(mut response: Response) -> Response {
    let Some(refusal) = response.extensions_mut().remove::<Refusal>() else { return response };
    let (kind, code) = match response.status() {
        StatusCode::UNAUTHORIZED => ("invalid_request_error", Some("invalid_api_key")),
        StatusCode::TOO_MANY_REQUESTS => ("rate_limit_error", Some("rate_limit_exceeded")),
        status if status.is_server_error() => ("server_error", None),
        _ => ("invalid_request_error", None),
    };
    let error = json!({"message": refusal.message(), "type": kind, "param": null, "code": code});
    response.map(|_| json!({"error": error}).to_string().into())
}
