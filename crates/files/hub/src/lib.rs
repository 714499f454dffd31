//! Fetches a pretrained encoder from the Hugging Face hub, into the cache that its own tools use.
//!
//! [`Hub::plan`] says what is missing, and [`Plan::fetch`] downloads it.

mod cache;
mod client;
mod error;
mod hub;
mod plan;

pub use error::HubError;
pub use hub::Hub;
pub use plan::Plan;

const WEIGHTS: &str = "model.safetensors";

/// All that is ever fetched. None of them holds code.
const FILES: [&str; 3] = ["config.json", "tokenizer.json", WEIGHTS];
