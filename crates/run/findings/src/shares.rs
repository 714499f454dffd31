use serde::Serialize;

use crate::{Checked, Estimate, ScoredPosts};

/// How much of a file one label or class holds of.
#[derive(Clone, Debug, Serialize)]
pub struct Share {
    pub label: String,
    /// The posts that the model flagged, or a reviewer.
    pub flagged: usize,
    /// Their share of the file.
    pub flagged_share: f64,
    /// The sample's posts that have this label filled in.
    pub checked: usize,
    /// `None` if there are none.
    pub corrected: Option<Estimate>,
}

impl Share {
    pub(crate) fn of_each(posts: &ScoredPosts, checked: Option<&Checked>) -> Vec<Self> {
        let share = |(head, label): (usize, &String)| {
            let scores = &posts.heads[head];
            let flagged = scores.holds.iter().filter(|&&holds| holds).count();
            let labels = checked.iter().flat_map(|checked| &checked.heads[head]);
            let sample = Vec::from_iter(labels.map(|&(row, is)| (scores.probabilities[row], is)));
            let corrected = || Estimate::corrected(&scores.probabilities, &sample);
            Self {
                label: label.clone(),
                flagged,
                flagged_share: flagged as f64 / posts.len() as f64,
                checked: sample.len(),
                corrected: (!sample.is_empty()).then(corrected),
            }
        };
        posts.task.heads().iter().enumerate().map(share).collect()
    }

    /// Corrected where it can be.
    pub fn best(&self) -> f64 {
        self.corrected.map_or(self.flagged_share, |corrected| corrected.share)
    }
}
