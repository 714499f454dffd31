//! A BERT encoder that gives each text its logits: `W mean(last hidden states) + b`.
//!
//! A batch is its texts' tokens end to end, with no padding. Only attention and the mean look
//! across rows, and only within a text, so no bit of a logit depends on the rest of the batch.

mod attention;
mod block;
mod gelu;
mod mask;
mod norm;
mod pass;
mod scorer;
mod shape;
mod trainer;
mod words;

pub use scorer::TransformerScorer;
pub use shape::{Part, TensorSpec, TransformerShape};
pub use trainer::{StepSettings, TransformerTrainer};
