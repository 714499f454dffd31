use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::{Log, Pretrained, Settings};

/// All that training needs to go on from the end of a fold to the same bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub(crate) run: u64,
    /// Zero for the rows of later folds.
    #[serde(skip)]
    pub(crate) held_out: Vec<f32>,
    pub(crate) log: Log,
}

impl Checkpoint {
    /// The folds that are done.
    pub fn log(&self) -> &Log {
        &self.log
    }
}

/// A hash of all that steers training.
pub fn identify_run(
    settings: &Settings,
    pretrained: &Pretrained,
    texts: &[Vec<u32>],
    labels: &[bool],
    groups: &[u32],
    seed: u64,
) -> u64 {
    let mut hash = Xxh3::with_seed(seed);
    hash.update(format!("{settings:?} {}", pretrained.checksum).as_bytes());
    let mut add = |number: &u32| hash.update(&number.to_le_bytes());
    for (text, &label) in texts.iter().zip(labels) {
        [text.len() as u32, label.into()].iter().chain(text).for_each(&mut add);
    }
    groups.iter().for_each(add);
    hash.digest()
}
