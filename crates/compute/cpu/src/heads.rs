//! From a network's logits to its loss, that loss's gradient, and each head's margin.
//!
//! Logits come in groups with a softmax each: a pair `[does not hold, holds]` for each label, or
//! one group of all the classes. A group's targets sum to 1, or are all 0 where nobody said.

use bronca_task::{Labels, Margins, Task};
use serde::{Deserialize, Serialize};

/// The shape of a network's answer to a [`Task`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Heads {
    Labels(usize),
    Classes(usize),
}

impl Heads {
    pub fn of(task: &Task) -> Self {
        if task.is_classes() { Self::Classes(task.width()) } else { Self::Labels(task.width()) }
    }

    /// How many margins a text has.
    pub fn count(self) -> usize {
        let (Self::Labels(count) | Self::Classes(count)) = self;
        count
    }

    /// How many logits a text has, and as many targets.
    pub fn logits(self) -> usize {
        match self {
            Self::Labels(count) => 2 * count,
            Self::Classes(count) => count,
        }
    }

    /// How many logits share a softmax.
    pub fn group(self) -> usize {
        match self {
            Self::Labels(_) => 2,
            Self::Classes(count) => count,
        }
    }

    /// One text's targets, from its row of [`Labels`].
    pub fn targets(self, labels: &[Option<f32>]) -> Vec<f32> {
        let pair = |label: &Option<f32>| label.map_or([0.0; 2], |share| [1.0 - share, share]);
        match self {
            Self::Labels(_) => labels.iter().flat_map(pair).collect(),
            Self::Classes(_) => labels.iter().map(|share| share.unwrap_or(0.0)).collect(),
        }
    }

    /// One text's cross-entropy, summed over its groups.
    pub fn loss(self, logits: &[f32], targets: &[f32]) -> f32 {
        let of_group = |(logits, targets): (&[f32], &[f32])| -> f32 {
            let normaliser = log_sum_exp(logits.iter());
            logits.iter().zip(targets).map(|(logit, target)| target * (normaliser - logit)).sum()
        };
        logits.chunks(self.group()).zip(targets.chunks(self.group())).map(of_group).sum()
    }

    /// Sets one text's `slopes` to the gradient of the mean [`loss`](Self::loss) of so many texts.
    pub fn gradient(self, logits: &[f32], targets: &[f32], texts: usize, slopes: &mut [f32]) {
        let groups = logits.chunks(self.group()).zip(targets.chunks(self.group()));
        for ((logits, targets), slopes) in groups.zip(slopes.chunks_mut(self.group())) {
            let (normaliser, known) = (log_sum_exp(logits.iter()), targets.iter().sum::<f32>());
            for ((slope, logit), target) in slopes.iter_mut().zip(logits).zip(targets) {
                *slope = (known * (logit - normaliser).exp() - target) / texts as f32;
            }
        }
    }

    /// One text's log-odds of each head: its logit, less the log-sum-exp of the rest of its group.
    pub fn margins(self, logits: &[f32]) -> impl Iterator<Item = f32> {
        (0..self.count()).map(move |head| match self {
            Self::Labels(_) => logits[2 * head + 1] - logits[2 * head],
            Self::Classes(_) => {
                logits[head] - log_sum_exp(logits[..head].iter().chain(&logits[head + 1..]))
            }
        })
    }

    /// The mean [`loss`](Self::loss) of texts of which only the margins were kept.
    pub fn mean_loss(self, margins: &Margins, labels: &Labels) -> f64 {
        let surprise = |margin: f64| (-margin).max(0.0) + (-margin.abs()).exp().ln_1p();
        let loss = |((row, head), &margin): ((usize, usize), &f32)| {
            let (share, margin) = (f64::from(labels.row(row)[head]?), f64::from(margin));
            Some(match self {
                Self::Labels(_) => share * surprise(margin) + (1.0 - share) * surprise(-margin),
                Self::Classes(_) => share * surprise(margin),
            })
        };
        margins.indexed_iter().filter_map(loss).sum::<f64>() / labels.len() as f64
    }
}

fn log_sum_exp<'a>(logits: impl Iterator<Item = &'a f32> + Clone) -> f32 {
    let largest = logits.clone().copied().fold(f32::NEG_INFINITY, f32::max);
    largest + logits.map(|logit| (logit - largest).exp()).sum::<f32>().ln()
}
