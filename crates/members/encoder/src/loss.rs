//! What the logits mean: one for each label, or a softmax over the classes.

use bronca_task::{Labels, Margins, Task};

/// Returns the mean loss of the rows, and replaces each logit by that loss's slope along it.
pub fn into_slopes(labels: &Labels, logits: &mut [f32]) -> f64 {
    let rows = labels.len();
    let mut total = 0.0;
    for (row, logits) in logits.chunks_mut(labels.task().width()).enumerate() {
        for (logit, label) in logits.iter_mut().zip(labels.row(row)) {
            let Some(label) = label else {
                *logit = 0.0;
                continue;
            };
            let x = f64::from(*logit);
            total += x.max(0.0) - x * f64::from(*label) + (-x.abs()).exp().ln_1p();
            *logit = ((1.0 + (-*logit).exp()).recip() - label) / rows as f32;
        }
    }
    total / rows as f64
}

pub fn into_margins(task: &Task, logits: Vec<f32>) -> Margins {
    Margins::from_shape_vec((logits.len() / task.width(), task.width()), logits)
        .expect("whole rows")
}
