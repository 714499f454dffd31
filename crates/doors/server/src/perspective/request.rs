//! An `AnalyzeCommentRequest`, and Perspective's errors about one, word for word: bots match on them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::refusal::Refusal;

pub const ATTRIBUTE: &str = "TOXICITY";
pub const LANGUAGE: &str = "es";
const COMMENT_BYTES: usize = 20 << 10;

/// As in any JSON form of a protocol buffer, a field may be null or named in snake case.
/// `context`, `doNotStore`, `sessionId` and `communityId` change nothing here.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    comment: Option<Comment>,
    #[serde(alias = "requested_attributes")]
    requested_attributes: Option<BTreeMap<String, Option<Parameters>>>,
    languages: Option<Languages>,
    #[serde(alias = "span_annotations")]
    span_annotations: Option<bool>,
    #[serde(alias = "drop_unsupported_attributes")]
    drop_unsupported_attributes: Option<bool>,
    #[serde(alias = "client_token")]
    client_token: Option<String>,
}

#[derive(Default, Deserialize)]
struct Comment {
    text: Option<String>,
    r#type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Parameters {
    #[serde(alias = "score_type")]
    score_type: Option<String>,
    #[serde(alias = "score_threshold")]
    score_threshold: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Languages {
    One(String),
    Many(Vec<String>),
}

/// A request that can be answered.
pub struct Analysis {
    pub text: String,
    /// Lower scores are left out. `None` if toxicity is not to be scored at all.
    pub least_score: Option<f64>,
    pub by_sentence: bool,
    pub languages: Vec<String>,
    pub client_token: Option<String>,
}

impl Analysis {
    pub fn parse(body: &[u8]) -> Result<Self, Refusal> {
        let request: Request = serde_json::from_slice(body)
            .map_err(|error| invalid(format!("Invalid JSON payload received. {error}")))?;
        let text = plain_text(request.comment.unwrap_or_default())?;
        let languages = match request.languages {
            Some(Languages::One(language)) => vec![language],
            Some(Languages::Many(languages)) if !languages.is_empty() => languages,
            _ => vec![LANGUAGE.to_owned()],
        };

        let attributes = request.requested_attributes.unwrap_or_default();
        if attributes.is_empty() {
            return Err(refusal("NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes"));
        }
        let mut least_score = None;
        for (name, parameters) in attributes {
            match require_support(&name, &languages) {
                Ok(()) => least_score = Some(threshold(parameters.unwrap_or_default())?),
                Err(_) if request.drop_unsupported_attributes == Some(true) => {}
                Err(refusal) => return Err(refusal),
            }
        }

        let by_sentence = request.span_annotations == Some(true);
        Ok(Self { text, least_score, by_sentence, languages, client_token: request.client_token })
    }
}

fn plain_text(Comment { text, r#type }: Comment) -> Result<String, Refusal> {
    match r#type.as_deref() {
        None | Some("PLAIN_TEXT" | "TEXT_TYPE_UNSPECIFIED") => {}
        Some("HTML") => return Err(invalid("Currently, only 'PLAIN_TEXT' comments are supported")),
        Some(_) => return Err(invalid("Unknown text type")),
    }
    match text.unwrap_or_default() {
        text if text.is_empty() => Err(refusal("COMMENT_EMPTY", "Comment must be non-empty.")),
        text if text.len() > COMMENT_BYTES => {
            Err(refusal("COMMENT_TOO_LONG", "Comment text too long."))
        }
        text => Ok(text),
    }
}

fn require_support(attribute: &str, languages: &[String]) -> Result<(), Refusal> {
    if attribute != ATTRIBUTE {
        return Err(invalid(format!("Unknown requested attribute: {attribute}")));
    }
    // A region may follow, as in es-MX.
    let is_spanish = |tag: &&str| tag.to_lowercase().split(['-', '_']).next() == Some(LANGUAGE);
    let others: Vec<&str> =
        languages.iter().map(String::as_str).filter(|tag| !is_spanish(tag)).collect();
    if others.is_empty() {
        return Ok(());
    }
    let message =
        format!("Attribute {attribute} does not support request languages: {}", others.join(", "));
    let mut detail = detail("LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE");
    detail["languageNotSupportedByAttributeError"] =
        json!({"requestedLanguages": others, "attribute": attribute});
    Err(Refusal::invalid(message).with_detail(detail))
}

fn threshold(Parameters { score_type, score_threshold }: Parameters) -> Result<f64, Refusal> {
    match score_type.as_deref() {
        None | Some("PROBABILITY" | "SCORE_TYPE_UNSPECIFIED") => Ok(score_threshold.unwrap_or(0.0)),
        Some(other) => Err(invalid(format!(
            "Requested score type {other} is not supported by attribute {ATTRIBUTE}"
        ))),
    }
}

pub fn invalid_key() -> Refusal {
    let detail =
        json!({"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"});
    Refusal::invalid("API key not valid. Please pass a valid API key.").with_detail(detail)
}

fn invalid(message: impl ToString) -> Refusal {
    refusal("INVALID_REQUEST", message)
}

fn refusal(error_type: &str, message: impl ToString) -> Refusal {
    Refusal::invalid(message).with_detail(detail(error_type))
}

fn detail(error_type: &str) -> Value {
    json!({
        "@type": "type.googleapis.com/google.commentanalyzer.v1alpha1.Error",
        "errorType": error_type,
    })
}
