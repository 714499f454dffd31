//! Completes a model with its calibration and its card: data, validation scores and limits.

use bronca_artifact::{ArtifactError, CARD_FILE, ModelWriter, Origin, Owner};
use bronca_calibration::Calibration;
use bronca_metrics::{Confusion, auc, calibration_error};

/// Goes with every score of a model that learned from the built-in sample.
pub const SAMPLE_CAVEAT: &str = "this model learned from the built-in, model-written sample: \
    its scores show only that the pipeline works, and it does far worse on real tweets than one \
    trained on a real corpus";

/// Commits a model whose members have been added. `labels` are those of all its training posts.
pub fn finish(
    mut model: ModelWriter,
    calibration: &Calibration,
    labels: &[bool],
    origin: &Origin,
) -> Result<(), ArtifactError> {
    model.add(Owner::Model, calibration)?;
    model.add_text(CARD_FILE, &card(calibration, labels, origin))?;
    model.commit(origin)
}

fn card(calibration: &Calibration, labels: &[bool], origin: &Origin) -> String {
    let (held_labels, probabilities) = calibration.held_out();
    let threshold = calibration.threshold();
    let flags: Vec<bool> = probabilities.iter().map(|&p| p >= threshold).collect();
    let confusion = Confusion::of(held_labels, &flags);
    let aggressive = labels.iter().filter(|&&label| label).count();
    let inputs = origin.inputs.iter().map(|(name, hash)| format!("- {name}: `{hash}`\n"));
    format!(
        include_str!("card.md"),
        version = env!("CARGO_PKG_VERSION"),
        caveat =
            if origin.sample { format!("\n**Note: {SAMPLE_CAVEAT}.**\n") } else { String::new() },
        posts = labels.len(),
        aggressive = aggressive,
        share = 100.0 * aggressive as f64 / labels.len() as f64,
        inputs = inputs.collect::<String>(),
        held_out = held_labels.len(),
        threshold = threshold,
        precision = confusion.precision(),
        recall = confusion.recall(),
        f1 = confusion.f1(),
        auc = auc(held_labels, &probabilities).expect("a calibration has both classes"),
        error = calibration_error(held_labels, &probabilities),
        seed = origin.seed.unwrap_or_default(),
        settings = toml::to_string(&origin.settings).expect("settings come from recipes"),
    )
}
