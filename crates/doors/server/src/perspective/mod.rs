//! The Perspective API's `comments:analyze`, answered from our labels.

mod attributes;
mod errors;
mod languages;
mod request;

use std::collections::BTreeMap;
use std::ops::Range;

use axum::Json;
use axum::body::Body;
use axum::extract::Request;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;

use crate::guard::header_of;
use crate::refusal::Refusal;
use crate::scored::ScoredPost;
use crate::service::Shared;
pub use errors::invalid_key;
use request::{Analysis, Attribute};

pub const PATH: &str = "/v1alpha1/comments:analyze";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer<'a> {
    attribute_scores: BTreeMap<&'a str, AttributeScores>,
    languages: Vec<&'a str>,
    detected_languages: [&'a str; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    client_token: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AttributeScores {
    span_scores: Vec<SpanScore>,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary_score: Option<Score>,
}

#[derive(Serialize)]
struct SpanScore {
    begin: usize,
    end: usize,
    score: Score,
}

#[derive(Serialize)]
struct Score {
    value: f64,
    r#type: &'static str,
}

pub async fn analyze(service: Shared, body: Body) -> Result<Response, Refusal> {
    let body = service.read_body(body, service.limits.max_body.get()).await?;
    let analysis = Analysis::parse(&body, service.model.task())?;

    let text = analysis.text.as_str();
    let mut parts = vec![(0..utf16_length(text), text)];
    if analysis.by_sentence {
        parts.extend(sentences(text));
    }
    let (places, texts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let scored = Vec::from_iter(places.into_iter().zip(service.score(&texts).await?));
    // Without sentences, the whole comment is the one span.
    let ((_, whole), spans) = (&scored[0], &scored[usize::from(analysis.by_sentence)..]);

    let attribute_scores = analysis.attributes.iter().filter_map(|attribute| {
        scores_of(attribute, whole, spans).map(|scores| (attribute.name.as_str(), scores))
    });
    let answer = Answer {
        attribute_scores: attribute_scores.collect(),
        languages: analysis.languages.assumed(),
        detected_languages: [analysis.languages.detected()],
        client_token: analysis.client_token.as_deref(),
    };
    Ok(Json(answer).into_response())
}

/// `None` if no score reaches the attribute's threshold.
fn scores_of(
    attribute: &Attribute,
    whole: &ScoredPost,
    spans: &[(Range<usize>, ScoredPost)],
) -> Option<AttributeScores> {
    let score = |post| {
        let value = attribute.judge.probability(post);
        (value >= attribute.least_score).then_some(Score { value, r#type: "PROBABILITY" })
    };
    let spans = spans.iter().filter_map(|(place, post)| {
        score(post).map(|score| SpanScore { begin: place.start, end: place.end, score })
    });
    let scores = AttributeScores { span_scores: spans.collect(), summary_score: score(whole) };
    (scores.summary_score.is_some() || !scores.span_scores.is_empty()).then_some(scores)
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
