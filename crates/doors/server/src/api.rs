//! Our own JSON endpoints.

use axum::Json;
use axum::body::Body;
use axum::response::{IntoResponse, Response};
use bronca_model::Span;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::files;
use crate::refusal::Refusal;
use crate::service::{Service, Shared};

/// Explaining costs up to a hundred scorings, and cannot be stopped within a post.
const EXPLAINED_BYTES: usize = 4096;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    text: Option<String>,
    texts: Option<Vec<String>>,
    #[serde(default)]
    explain: bool,
}

#[derive(Serialize)]
struct Verdict<'a> {
    probability: f64,
    aggressive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    spans: Option<Vec<Reason<'a>>>,
}

/// A [`Span`] in code points.
#[derive(Serialize)]
struct Reason<'a> {
    start: usize,
    end: usize,
    text: &'a str,
    weight: f64,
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
    service: &Service,
    texts: &'a [String],
    explain: bool,
) -> Result<Vec<Verdict<'a>>, Refusal> {
    let (posts, limit) = (texts.len(), service.limits.max_batch.get());
    if posts > limit {
        return Err(Refusal::too_large(format!("{posts} posts: send at most {limit} at once")));
    }
    if explain && texts.iter().any(|text| text.len() > EXPLAINED_BYTES) {
        return Err(Refusal::too_large(format!(
            "only posts of up to {EXPLAINED_BYTES} bytes are explained: leave out `explain`"
        )));
    }

    let probabilities = service.score(texts).await?;
    let explained = if explain { texts } else { &[] };
    let mut explanations = service.explanations.run(explained).await?.into_iter();
    let verdict = |(text, probability): (&'a String, f64)| Verdict {
        probability,
        aggressive: probability >= service.model.threshold(),
        spans: explanations.next().map(|spans| reasons(text, &spans)),
    };
    Ok(texts.iter().zip(probabilities).map(verdict).collect())
}

fn reasons<'a>(text: &'a str, spans: &[Span]) -> Vec<Reason<'a>> {
    let reason = |span: &Span| {
        let std::ops::Range { start, end } = span.in_chars(text);
        Reason { start, end, text: &text[span.start..span.end], weight: span.weight }
    };
    spans.iter().map(reason).collect()
}

pub async fn model(service: Shared) -> Json<Value> {
    Json(json!({
        "threshold": service.model.threshold(),
        "caveat": service.model.caveat(),
        "limits": {
            "body_bytes": service.limits.max_body,
            "batch_posts": service.limits.max_batch,
            "explained_bytes": EXPLAINED_BYTES,
            "file_bytes": files::FILE_BYTES,
        },
    }))
}
