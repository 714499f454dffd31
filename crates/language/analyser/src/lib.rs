//! Spanish multiword expansion, part-of-speech tagging and lemmatising.
//!
//! `morphology` lists a token's readings from the files in `data/`, `tagger` picks one in context,
//! and `memo` spares frequent tokens the first step. Accents count where they are typed, and may be
//! left out. Lemmas and tags follow UD Spanish AnCora.

mod analyser;
mod clitics;
pub mod conllu;
mod derivation;
mod forms;
mod guesser;
mod lexicon;
mod memo;
mod morphology;
mod paradigms;
mod reading;
mod shape;
mod sieve;
mod source;
mod spelling;
mod stored;
mod tagger;
mod tags;
mod upos;

pub use analyser::{Analyser, Summaries, Word};
pub use sieve::Sieve;
pub use upos::Upos;
