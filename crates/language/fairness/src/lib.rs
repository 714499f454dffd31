//! Sentences about groups of people.
//!
//! In a corpus gathered by its insults, most posts that name a group attack it, so a model learns
//! that the name is the offence. The remedy's sentences teach it otherwise. The probe's, which no
//! model trains on, measure what it learnt.

mod probe;
mod remedy;
mod sentences;

pub use probe::{Measure, Probe, Rate};
pub use remedy::counterexamples;
pub use sentences::{Kind, Sentence};
