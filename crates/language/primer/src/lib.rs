//! Labelled posts that a model learns from beside its corpus, and is never tested on.
//!
//! A few thousand real posts show too few of the ways in which one rude word insults someone or
//! nobody. The primer shows more. All of it is model-written and model-labelled.

use bronca_fairness::{Kind, counterexamples};
use bronca_features::Featurizer;
use bronca_svm::{Extra, Settings};
use bronca_table::SparseRows;
use bronca_text::{Normalizer, lists};

const FILES: [&str; 3] = [
    include_str!("../../../../data/primer/swearing.tsv"),
    include_str!("../../../../data/primer/name-calling.tsv"),
    include_str!("../../../../data/primer/arguments.tsv"),
];

/// Attacks on groups are there so that no name comes to excuse an insult. At full weight, they
/// would teach the very bias that the harmless sentences are to undo.
const ATTACK_WEIGHT: f64 = 0.25;

/// Each post of the primer, and whether it is aggressive.
pub fn posts() -> impl Iterator<Item = (&'static str, bool)> {
    FILES.into_iter().flat_map(lists::pairs).map(|(label, text)| (text, label == "1"))
}

/// Appends to `counts` the rows of the primer and of the sentences about groups, as far as the
/// settings ask for them, and describes those rows for [`bronca_svm::fit`]. They add no term,
/// and move no term's weight.
pub fn add_rows(
    settings: &Settings,
    normalizer: &Normalizer,
    featurizer: &Featurizer,
    counts: &mut SparseRows,
) -> Vec<Extra> {
    let sentences = if settings.counterexamples > 0.0 { counterexamples() } else { Vec::new() };
    let about_groups = sentences.iter().map(|each| {
        let share = if each.kind == Kind::Attack { ATTACK_WEIGHT } else { 1.0 };
        let weight = share * settings.counterexamples;
        (each.text.as_str(), Extra { label: each.is_aggressive(), weight })
    });
    let mut rows: Vec<_> = about_groups.collect();
    if settings.primer > 0.0 {
        rows.extend(posts().map(|(text, label)| (text, Extra { label, weight: settings.primer })));
    }
    let (texts, extra): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    counts.append(featurizer.count(&Vec::from_iter(&normalizer.normalize_all(&texts))));
    extra
}
