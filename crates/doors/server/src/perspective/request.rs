//! An `AnalyzeCommentRequest`, checked.

use std::collections::BTreeMap;

use bronca_task::Task;
use serde::Deserialize;

use super::attributes::meaning_of;
use super::errors::{invalid, refusal};
use super::languages::Languages;
use crate::meaning::{Judge, lacking};
use crate::refusal::Refusal;

const COMMENT_BYTES: usize = 20 << 10;
/// More than Perspective ever had. Each may repeat all of a comment's spans.
const MOST_ATTRIBUTES: usize = 40;
/// The JSON5 parser sets no limit to nesting, and this many levels fit in any thread's stack.
const MOST_LOOSE_BRACKETS: usize = 200;

/// As in any JSON form of a protocol buffer, a field may be null or named in snake case.
/// `context`, `doNotStore`, `sessionId` and `communityId` change nothing here.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    comment: Option<Comment>,
    #[serde(alias = "requested_attributes")]
    requested_attributes: Option<BTreeMap<String, Option<Parameters>>>,
    languages: Option<Tags>,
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
enum Tags {
    One(String),
    Many(Vec<String>),
}

/// A request that can be answered.
pub struct Analysis {
    pub text: String,
    pub attributes: Vec<Attribute>,
    pub by_sentence: bool,
    pub languages: Languages,
    pub client_token: Option<String>,
}

pub struct Attribute {
    pub name: String,
    pub judge: Judge,
    /// Lower scores are left out.
    pub least_score: f64,
}

impl Analysis {
    pub fn parse(body: &[u8], task: &Task) -> Result<Self, Refusal> {
        let request = Request::parse(body)?;
        let text = plain_text(request.comment.unwrap_or_default())?;
        let stated = match request.languages {
            Some(Tags::One(tag)) => vec![tag],
            Some(Tags::Many(tags)) => tags,
            None => Vec::new(),
        };
        let languages = Languages::of(&text, stated);

        let requested = request.requested_attributes.unwrap_or_default();
        if requested.is_empty() {
            return Err(refusal("NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes"));
        }
        if requested.len() > MOST_ATTRIBUTES {
            return Err(invalid(format!("Request at most {MOST_ATTRIBUTES} attributes")));
        }
        let mut attributes = Vec::new();
        for (name, parameters) in requested {
            match judge_of(&name, &languages, task) {
                Ok(judge) => {
                    let least_score = threshold(&name, parameters.unwrap_or_default())?;
                    attributes.push(Attribute { name, judge, least_score });
                }
                Err(_) if request.drop_unsupported_attributes == Some(true) => {}
                Err(refusal) => return Err(refusal),
            }
        }

        let by_sentence = request.span_annotations == Some(true);
        Ok(Self { text, attributes, by_sentence, languages, client_token: request.client_token })
    }
}

impl Request {
    /// Google's servers also take names without quotes, which Perspective's own example used and
    /// many bots copied.
    fn parse(body: &[u8]) -> Result<Self, Refusal> {
        let loosely = || {
            let brackets = body.iter().filter(|byte| matches!(byte, b'[' | b'{')).count();
            let text = str::from_utf8(body).ok().filter(|_| brackets <= MOST_LOOSE_BRACKETS)?;
            json5::from_str(text).ok()
        };
        serde_json::from_slice(body).or_else(|error| {
            loosely().ok_or_else(|| invalid(format!("Invalid JSON payload received. {error}")))
        })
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

fn judge_of(attribute: &str, languages: &Languages, task: &Task) -> Result<Judge, Refusal> {
    let unknown = || invalid(format!("Unknown requested attribute: {attribute}"));
    let meaning = meaning_of(attribute).ok_or_else(unknown)?;
    languages.require_support(attribute)?;
    meaning.judge(task).map_err(|label| invalid(lacking(attribute, label, task)))
}

fn threshold(attribute: &str, parameters: Parameters) -> Result<f64, Refusal> {
    match parameters.score_type.as_deref() {
        None | Some("PROBABILITY" | "SCORE_TYPE_UNSPECIFIED") => {
            Ok(parameters.score_threshold.unwrap_or(0.0))
        }
        Some(other) => Err(invalid(format!(
            "Requested score type {other} is not supported by attribute {attribute}"
        ))),
    }
}
