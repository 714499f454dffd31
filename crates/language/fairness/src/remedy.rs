use crate::Sentence;
use crate::sentences::{frames, terms};

pub(crate) const TERMS: &str = include_str!("../../../../data/groups/remedy/terms.tsv");
const SENTENCES: &str = include_str!("../../../../data/groups/remedy/sentences.tsv");

/// Each frame takes one term in this many, the next frame the next ones.
const TERM_STRIDE: usize = 8;

/// Sentences to train on beside a corpus, in which naming a group says nothing about the label.
pub fn counterexamples() -> Vec<Sentence> {
    let terms = terms(TERMS);
    let share = |frame: usize| terms.iter().skip(frame % TERM_STRIDE).step_by(TERM_STRIDE);
    frames(SENTENCES).iter().zip(0..).flat_map(|(frame, at)| frame.fill(share(at))).collect()
}
