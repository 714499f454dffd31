//! How well a classifier finds the posts of which a head holds, and how sure that measurement is.
//!
//! Values are scikit-learn's, with `zero_division=0`: a ratio of nothing is 0, never NaN.
//! Functions panic if the slices that they are given differ in length.

mod bootstrap;
mod confusion;
mod heads;
mod metric;
mod paired;
mod ranking;
mod reliability;

pub use bootstrap::{Bootstrap, Interval};
pub use confusion::Confusion;
pub use heads::{Confusions, HeadResults};
pub use metric::{Measures, Metric, Predictions};
pub use paired::{holm, paired_p_value};
pub use ranking::{Cut, auc, chance_auc_error, cuts};
pub use reliability::{Bin, calibration_error, reliability};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// Each round has its own stream, so that threads can take rounds in any order.
fn generator(seed: u64, round: usize) -> ChaCha8Rng {
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    generator.set_stream(round as u64);
    generator
}
