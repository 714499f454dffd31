//! Perspective's errors. Bots match on their types and their words.

use serde_json::{Value, json};

use crate::refusal::Refusal;

pub fn invalid_key() -> Refusal {
    let detail =
        json!({"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"});
    Refusal::invalid("API key not valid. Please pass a valid API key.").with_detail(detail)
}

pub fn invalid(message: impl ToString) -> Refusal {
    refusal("INVALID_REQUEST", message)
}

pub fn refusal(error_type: &str, message: impl ToString) -> Refusal {
    Refusal::invalid(message).with_detail(detail(error_type))
}

/// `field` says whether the languages were requested or detected.
pub fn unsupported_languages(attribute: &str, field: &str, languages: &[&str]) -> Refusal {
    let names = languages.join(", ");
    let message = format!("Attribute {attribute} does not support request languages: {names}");
    let mut detail = detail("LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE");
    detail["languageNotSupportedByAttributeError"] =
        json!({field: languages, "attribute": attribute});
    Refusal::invalid(message).with_detail(detail)
}

fn detail(error_type: &str) -> Value {
    json!({
        "@type": "type.googleapis.com/google.commentanalyzer.v1alpha1.Error",
        "errorType": error_type,
    })
}
