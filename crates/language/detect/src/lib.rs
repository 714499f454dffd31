//! Tells the language of a post, and whether a file's posts are in one that a model does not know.
//!
//! Two libraries make up for each other. whichlang is quick, and good on a few words, but it knows
//! 16 languages and never doubts. whatlang knows 70 and says when it is sure, but needs sentences.
//! Both take some Spanish for Portuguese or Italian, so our analyser has the last word on that.
//!
//! ```
//! let found = bronca_detect::detect("@ana nos vemos mañana en la escuela").unwrap();
//! assert_eq!(found.language.code(), "es");
//! ```

mod language;
mod post;
mod prose;
mod sample;

pub use language::Language;
pub use post::{Detection, detect};
pub use sample::{Foreign, Sample};
