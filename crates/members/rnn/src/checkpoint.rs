use bronca_resample::Synthetic;
use xxhash_rust::xxh3::Xxh3;

use crate::{EpochLog, Network, Sequences, Settings};

/// All that training needs to go on from the end of an epoch to the same bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    pub(crate) run: u64,
    pub(crate) network: Network,
    pub(crate) moments: Moments,
    pub(crate) log: EpochLog,
}

impl Checkpoint {
    /// The epochs that are done.
    pub fn log(&self) -> &EpochLog {
        &self.log
    }
}

/// Adam's moments for each tensor, empty for a running statistic.
#[derive(Clone, Debug, PartialEq)]
pub struct Moments {
    pub first: Vec<Vec<f32>>,
    pub second: Vec<Vec<f32>>,
}

/// A hash of all that steers training. A run may be resumed with more epochs or another threshold.
pub fn identify_run(
    settings: &Settings,
    sequences: &Sequences,
    labels: &[bool],
    groups: &[u32],
    synthetic: &[Synthetic],
    seed: u64,
) -> u64 {
    let steering = Settings { epochs: 0, threshold: Default::default(), ..settings.clone() };
    let mut hash = Xxh3::with_seed(seed);
    hash.update(format!("{steering:?} {}", sequences.dimensions).as_bytes());
    hash.update(bytemuck::cast_slice(&sequences.vectors));
    for ((text, &label), &group) in sequences.texts.iter().zip(labels).zip(groups) {
        hash.update(bytemuck::cast_slice(&[text.len() as u32, label.into(), group]));
        hash.update(bytemuck::cast_slice(text));
    }
    for row in synthetic {
        hash.update(bytemuck::cast_slice(&[
            row.first as u32,
            row.second as u32,
            row.weight.to_bits(),
        ]));
    }
    hash.digest()
}
