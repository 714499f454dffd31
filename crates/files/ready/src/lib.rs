//! The folders of models/, compiled in. The system reads a page of them only when it is used.
//!
//! They have a crate to themselves, so that no change of code compiles them again.

/// The names and bytes of a folder's files.
pub type ReadyFiles = &'static [(&'static str, &'static [u8])];

/// Each model's name and files.
pub static MODELS: [(&str, ReadyFiles); 2] = include!(concat!(env!("OUT_DIR"), "/models.rs"));
