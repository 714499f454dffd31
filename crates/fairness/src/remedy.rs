use bronca_features::Featurizer;
use bronca_linear::{Extra, Settings};
use bronca_table::SparseRows;
use bronca_text::Normalizer;

use crate::sentences::{frames, terms};
use crate::{Kind, Sentence};

pub(crate) const TERMS: &str = include_str!("../data/remedy/terms.tsv");
const SENTENCES: &str = include_str!("../data/remedy/sentences.tsv");

/// Each frame takes one term in this many, the next frame the next ones.
const TERM_STRIDE: usize = 8;
/// Attacks are there so that no name comes to excuse an insult. At full weight, they would teach
/// the very bias that the harmless sentences are to undo.
const ATTACK_WEIGHT: f64 = 0.25;

/// Sentences to train on beside a corpus, in which naming a group says nothing about the label.
pub fn counterexamples() -> Vec<Sentence> {
    let terms = terms(TERMS);
    let share = |frame: usize| terms.iter().skip(frame % TERM_STRIDE).step_by(TERM_STRIDE);
    frames(SENTENCES).iter().zip(0..).flat_map(|(frame, at)| frame.fill(share(at))).collect()
}

/// Appends the counterexamples' rows to `counts` if the settings ask for them, and describes those
/// rows for [`bronca_linear::fit`]. They add no term, and move no term's weight.
pub fn add_counterexamples(
    settings: &Settings,
    normalizer: &Normalizer,
    featurizer: &Featurizer,
    counts: &mut SparseRows,
) -> Vec<Extra> {
    if settings.counterexamples == 0.0 {
        return Vec::new();
    }
    let sentences = counterexamples();
    let posts: Vec<_> = sentences.iter().map(|each| normalizer.normalize(&each.text)).collect();
    counts.append(featurizer.count(&Vec::from_iter(&posts)));
    let extra = |each: &Sentence| Extra {
        label: each.is_aggressive(),
        weight: settings.counterexamples
            * if each.kind == Kind::Attack { ATTACK_WEIGHT } else { 1.0 },
    };
    sentences.iter().map(extra).collect()
}
