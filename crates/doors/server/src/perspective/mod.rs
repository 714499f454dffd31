//! The Perspective API's `comments:analyze`, with the probability of the label `aggressive` as `TOXICITY`.

mod request;

use std::ops::Range;

use axum::Json;
use axum::body::Body;
use axum::extract::Request;
use axum::http::header;
use bronca_task::AGGRESSIVE;
use serde_json::{Value, json};
use unicode_segmentation::UnicodeSegmentation;

use crate::guard::header_of;
use crate::refusal::Refusal;
use crate::service::{Service, Shared};
pub use request::invalid_key;
use request::{ATTRIBUTE, Analysis, LANGUAGE};

pub const PATH: &str = "/v1alpha1/comments:analyze";

pub async fn analyze(service: Shared, body: Body) -> Result<Json<Value>, Refusal> {
    let analysis = Analysis::parse(&service.read_body(body, service.limits.max_body.get()).await?)?;
    let mut answer = json!({
        "attributeScores": {},
        "languages": analysis.languages,
        "detectedLanguages": [LANGUAGE],
    });
    if let Some(scores) = toxicity(&service, &analysis).await? {
        answer["attributeScores"][ATTRIBUTE] = scores;
    }
    if let Some(token) = analysis.client_token {
        answer["clientToken"] = token.into();
    }
    Ok(Json(answer))
}

async fn toxicity(service: &Service, analysis: &Analysis) -> Result<Option<Value>, Refusal> {
    let Analysis { text, least_score: Some(least_score), .. } = analysis else { return Ok(None) };
    let task = service.model.task();
    let head = task.label_meaning(AGGRESSIVE).ok_or_else(|| {
        Refusal::invalid(format!(
            "{ATTRIBUTE} needs a model with the label `{AGGRESSIVE}`, and this one tells {}: ask \
             /v1/score, or serve another model",
            task.heads().join(", ")
        ))
    })?;
    let mut parts = vec![(0..utf16_length(text), text.as_str())];
    if analysis.by_sentence {
        parts.extend(sentences(text));
    }
    let texts: Vec<&str> = parts.iter().map(|(_, text)| *text).collect();
    let scores = service.score(&texts).await?;
    let probabilities = Vec::from_iter(scores.iter().map(|post| post.probability(head)));

    let score = |value: f64| json!({"value": value, "type": "PROBABILITY"});
    // Without sentences, the whole comment is the one span.
    let spans = parts.iter().zip(&probabilities).skip(usize::from(analysis.by_sentence));
    let spans: Vec<Value> = spans
        .filter(|(_, value)| *value >= least_score)
        .map(|((at, _), &value)| json!({"begin": at.start, "end": at.end, "score": score(value)}))
        .collect();
    Ok(if probabilities[0] >= *least_score {
        Some(json!({"spanScores": spans, "summaryScore": score(probabilities[0])}))
    } else {
        (!spans.is_empty()).then(|| json!({"spanScores": spans}))
    })
}

/// Each with its place in UTF-16 units, and without the space after it.
fn sentences(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut next = 0;
    text.split_sentence_bounds().filter_map(move |padded| {
        let (start, sentence) = (next, padded.trim_end());
        next += utf16_length(padded);
        (!sentence.is_empty()).then(|| (start..start + utf16_length(sentence), sentence))
    })
}

fn utf16_length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Google's client libraries build themselves from this document, and send requests to its root.
pub async fn discovery(request: Request) -> Result<Json<Value>, Refusal> {
    let host = header_of(&request, header::HOST);
    let host = host.ok_or_else(|| Refusal::invalid("send a Host header"))?;
    let behind_tls = header_of(&request, "x-forwarded-proto") == Some("https");
    let root = format!("{}://{host}/", if behind_tls { "https" } else { "http" });

    let mut document: Value =
        serde_json::from_str(include_str!("discovery.json")).expect("the document is JSON");
    for field in ["rootUrl", "baseUrl"] {
        document[field] = root.as_str().into();
    }
    Ok(Json(document))
}
