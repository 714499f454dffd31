use xxhash_rust::xxh3::Xxh3;

use crate::{Device, EncodedPosts, EpochLog, Network, Settings};

/// All that a fit needs to go on from the end of an epoch to the same bytes.
pub struct Snapshot {
    pub run: u64,
    /// The held-out margins of each calibration fold that is finished, row by row.
    pub folds: Vec<Vec<f32>>,
    /// Of the network after those.
    pub midway: Midway,
}

pub struct Midway {
    pub network: Network,
    pub moments: Moments,
    pub log: EpochLog,
}

/// Adam's moments for each tensor, empty for a running statistic.
pub struct Moments {
    pub first: Vec<Vec<f32>>,
    pub second: Vec<Vec<f32>>,
}

/// A hash of all that steers a fit.
pub fn identify_run(settings: &Settings, posts: EncodedPosts, device: &Device, seed: u64) -> u64 {
    let EncodedPosts { sequences, labels, groups, synthetic } = posts;
    let (task, dimensions, device) = (labels.task(), sequences.dimensions, device.describe());
    let mut hash = Xxh3::with_seed(seed);
    hash.update(format!("{settings:?} {task:?} {dimensions} {device} {synthetic:?}").as_bytes());
    hash.update(bytemuck::cast_slice(&sequences.vectors));
    hash.update(&labels.to_bytes());
    for (text, &group) in sequences.texts.iter().zip(groups) {
        hash.update(bytemuck::cast_slice(&[text.len() as u32, group]));
        hash.update(bytemuck::cast_slice(text));
    }
    hash.digest()
}
