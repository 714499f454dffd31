//! Sentences about groups of people, and a suite of other behaviours to test a model on.
//!
//! In a corpus gathered by its insults, most posts that name a group attack it, so a model learns
//! that the name is the offence. The remedy's sentences teach it otherwise. The probe's measure
//! what it learnt. The two share no sentence, but they are sibling templates by one writer, so the
//! probe flatters a model that trained on the remedy: it can show a bias, and cannot rule one out.

mod behaviours;
mod probe;
mod remedy;
mod sentences;

pub use behaviours::{Behaviour, PassRate};
pub use probe::{Measure, Probe, Rate};
pub use remedy::counterexamples;
pub use sentences::{Kind, Sentence};
