//! Our own JSON endpoints.

use axum::Json;
use axum::body::Body;
use axum::response::{IntoResponse, Response};
use bronca_model::Explanation;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::refusal::Refusal;
use crate::scored::ScoredPost;
use crate::service::{Service, Shared};

/// Explaining costs up to a hundred scorings, and cannot be stopped within a post.
pub const EXPLAINED_BYTES: usize = 4096;
/// The stem of the fields that hold an explanation.
pub const SPANS: &str = "spans";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    text: Option<String>,
    texts: Option<Vec<String>>,
    #[serde(default)]
    explain: bool,
}

/// The task's columns of scores, and then each head's spans if they were asked for.
struct Verdict<'a> {
    service: &'a Service,
    scores: ScoredPost,
    explanation: Explanation,
}

impl Serialize for Verdict<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        for (name, column) in &self.service.score_columns {
            fields.serialize_entry(name, &self.scores.cell(*column))?;
        }
        for (head, spans) in self.explanation.iter().enumerate() {
            fields.serialize_entry(&self.service.model.task().column(SPANS, head), spans)?;
        }
        fields.end()
    }
}

#[derive(Serialize)]
struct Verdicts<'a> {
    results: Vec<Verdict<'a>>,
}

pub async fn score(service: Shared, body: Body) -> Result<Response, Refusal> {
    const FORM: &str = r#"send {"text": "..."} or {"texts": ["...", "..."]}"#;
    let body = service.read_body(body, service.limits.max_body.get()).await?;
    let Question { text, texts, explain } = serde_json::from_slice(&body)
        .map_err(|error| Refusal::invalid(format!("{error}: {FORM}")))?;
    Ok(match (text, texts) {
        (Some(text), None) => Json(&judge(&service, &[text], explain).await?[0]).into_response(),
        (None, Some(texts)) => {
            Json(Verdicts { results: judge(&service, &texts, explain).await? }).into_response()
        }
        _ => return Err(Refusal::invalid(FORM)),
    })
}

async fn judge<'a>(
    service: &'a Service,
    texts: &[String],
    explain: bool,
) -> Result<Vec<Verdict<'a>>, Refusal> {
    service.limits.check_batch(texts.len())?;
    if explain && texts.iter().any(|text| text.len() > EXPLAINED_BYTES) {
        return Err(Refusal::too_large(format!(
            "only posts of up to {EXPLAINED_BYTES} bytes are explained: leave out `explain`"
        )));
    }

    let scores = service.score(texts).await?;
    let explained = if explain { texts } else { &[] };
    let mut explanations = service.explanations.run(explained).await?.into_iter();
    let verdict =
        |scores| Verdict { service, scores, explanation: explanations.next().unwrap_or_default() };
    Ok(scores.into_iter().map(verdict).collect())
}
