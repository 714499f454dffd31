//! Fine-tunes and runs BERT-family encoders. docs/encoder.md describes the method.
//!
//! [`Pretrained::load`] reads a Hugging Face folder, [`fit`] tunes it into an [`Encoder`], and a
//! [`Scorer`] runs that. The arithmetic is `bronca_compute`'s.

mod architecture;
mod checkpoint;
mod encoder;
mod error;
mod fit;
mod log;
mod pretrained;
mod rows;
mod scorer;
mod settings;
mod stored;
mod tensor_file;
mod tokenizer;
mod tuning;

pub use checkpoint::Checkpoint;
pub use encoder::Encoder;
pub use error::{EncoderError, Stop};
pub use fit::{Fitted, Observer, fit};
pub use log::{FoldReport, Log};
pub use pretrained::Pretrained;
pub use rows::{Extras, Rows};
pub use scorer::Scorer;
pub use settings::Settings;
