//! Every error has the form of Google's APIs, which the Perspective endpoint needs anyway.
//! The response also carries the refusal itself, for `moderations` to give it another form.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::BatchFailed;

#[derive(Clone)]
pub struct Refusal {
    code: StatusCode,
    message: String,
    detail: Option<Value>,
}

impl Refusal {
    pub fn new(code: StatusCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string(), detail: None }
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn too_large(message: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    pub fn internal(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }

    pub fn unavailable(message: impl ToString) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
    }

    pub fn with_detail(self, detail: Value) -> Self {
        Self { detail: Some(detail), ..self }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    fn status(&self) -> &'static str {
        match self.code {
            StatusCode::UNAUTHORIZED => "UNAUTHENTICATED",
            StatusCode::FORBIDDEN => "PERMISSION_DENIED",
            StatusCode::NOT_FOUND => "NOT_FOUND",
            StatusCode::TOO_MANY_REQUESTS => "RESOURCE_EXHAUSTED",
            StatusCode::SERVICE_UNAVAILABLE => "UNAVAILABLE",
            StatusCode::INTERNAL_SERVER_ERROR => "INTERNAL",
            _ => "INVALID_ARGUMENT",
        }
    }
}

impl From<BatchFailed> for Refusal {
    fn from(BatchFailed: BatchFailed) -> Self {
        Self::internal("the model failed: see the server's log")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (code, status) = (self.code, self.status());
        let mut error = json!({"code": code.as_u16(), "message": self.message, "status": status});
        if let Some(detail) = &self.detail {
            error["details"] = json!([detail]);
        }
        let mut response = (code, Json(json!({"error": error}))).into_response();
        response.extensions_mut().insert(self);
        let (name, value) = match code {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                (header::RETRY_AFTER, "1")
            }
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}
