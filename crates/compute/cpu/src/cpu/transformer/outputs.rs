//! A transformer has one output for each head, where [`Heads`] wants a pair of logits for a label.
//! The first of each pair is held at zero, which makes its softmax the logistic function.

use bronca_task::{Labels, Margins};

use crate::Heads;

/// Of one text.
fn logits(heads: Heads, outputs: &[f32]) -> Vec<f32> {
    match heads {
        Heads::Labels(_) => outputs.iter().flat_map(|&output| [0.0, output]).collect(),
        Heads::Classes(_) => outputs.to_vec(),
    }
}

pub fn margins(heads: Heads, outputs: &[f32]) -> Margins {
    let mut margins = Margins::zeros((outputs.len() / heads.count(), heads.count()));
    for (mut row, outputs) in margins.rows_mut().into_iter().zip(outputs.chunks(heads.count())) {
        let logits = logits(heads, outputs);
        row.iter_mut().zip(heads.margins(&logits)).for_each(|(cell, margin)| *cell = margin);
    }
    margins
}

/// The gradient of the texts' mean loss.
pub fn slopes(heads: Heads, outputs: &[f32], labels: &Labels) -> Vec<f32> {
    let logits_a_head = heads.logits() / heads.count();
    let (mut of_outputs, mut of_logits) = (Vec::new(), vec![0.0; heads.logits()]);
    for (text, outputs) in outputs.chunks(heads.count()).enumerate() {
        let targets = heads.targets(labels.row(text));
        heads.gradient(&logits(heads, outputs), &targets, labels.len(), &mut of_logits);
        of_outputs.extend(of_logits.chunks(logits_a_head).flat_map(<[f32]>::last));
    }
    of_outputs
}
