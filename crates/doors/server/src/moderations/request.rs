//! The posts in a request for moderation.

use serde::Deserialize;

use crate::refusal::Refusal;

const FORM: &str = r#"send {"input": "..."} or {"input": ["...", "..."]}"#;

/// Its `model` changes nothing: there is only the served one.
#[derive(Deserialize)]
struct Request {
    input: Input,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`input` is not a string, a list of strings or a list of parts")]
enum Input {
    Post(String),
    Posts(Vec<String>),
    /// Of one post.
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part {
    Text { text: String },
    ImageUrl,
}

pub fn posts_in(body: &[u8]) -> Result<Vec<String>, Refusal> {
    let Request { input } = serde_json::from_slice(body)
        .map_err(|error| Refusal::invalid(format!("{error}: {FORM}")))?;
    match input {
        Input::Post(text) => Ok(vec![text]),
        Input::Posts(texts) if texts.is_empty() => {
            Err(Refusal::invalid(format!("`input` is an empty list: {FORM}")))
        }
        Input::Posts(texts) => Ok(texts),
        Input::Parts(parts) => {
            let texts: Result<Vec<_>, _> = parts.into_iter().map(Part::into_text).collect();
            Ok(vec![texts?.join("\n")])
        }
    }
}

impl Part {
    fn into_text(self) -> Result<String, Refusal> {
        match self {
            Self::Text { text } => Ok(text),
            Self::ImageUrl => Err(Refusal::invalid("bronca judges no images: send only the text")),
        }
    }
}
