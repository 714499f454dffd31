//! Fetches a pretrained encoder from the Hugging Face hub, into the cache that its own tools use.
//!
//! The hf-hub library is not used. Its version 1.0 cannot be built without reqwest and the Xet
//! client, which are too much for a cold build of five minutes, and it does not go on with a
//! download that was cut.

mod cache;
mod client;
mod download;
mod error;
mod hub;

pub use error::HubError;
pub use hub::Hub;

const WEIGHTS: &str = "model.safetensors";

/// All that is ever fetched. None of them holds code.
const FILES: [&str; 3] = ["config.json", "tokenizer.json", WEIGHTS];
