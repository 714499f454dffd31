//! Evens out the classes with synthetic rows of the rarer one: copies, or SMOTE's mixtures.

mod neighbours;
mod space;
mod stored;
mod synthetic;

use bronca_split::{SplitError, require_both_classes};
use bronca_table::SparseRows;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use space::{DenseSpace, Space, SparseSpace};
pub use stored::Synthetics;
pub use synthetic::Synthetic;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How the rarer class is brought up to the size of the other.
    pub method: Method,
    /// Among how many nearest rows of its class SMOTE picks a row's partner.
    pub neighbours: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { method: Method::None, neighbours: 5 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    None,
    /// Repeats random rows.
    Oversample,
    /// Mixes random rows with one of their nearest neighbours (Chawla et al., 2002).
    Smote,
}

#[derive(Debug, thiserror::Error)]
pub enum ResampleError {
    #[error(transparent)]
    Classes(#[from] SplitError),
    #[error("SMOTE cannot find {neighbours} neighbours (see balance.neighbours): {reason}")]
    TooFewForNeighbours { neighbours: usize, reason: SplitError },
    #[error("balance.neighbours is 0: SMOTE needs at least 1")]
    NoNeighbours,
    #[error("there are {rows} rows but {labels} labels: give one label for every row")]
    Lengths { rows: usize, labels: usize },
    #[error("row {row} has {found} dimensions, not {expected}: use vectors of one size")]
    Dimensions { row: usize, found: usize, expected: usize },
    #[error("SMOTE met values that are huge or not numbers: check the features or word vectors")]
    NotFinite,
}

/// The synthetic rows that balance `labels`, with neighbours found among sparse features.
pub fn sparse(
    settings: &Settings,
    features: &SparseRows,
    labels: &[bool],
    seed: u64,
) -> Result<Vec<Synthetic>, ResampleError> {
    balance(settings, features.len(), labels, seed, |rows| SparseSpace::new(features, rows))
}

/// The synthetic rows that balance `labels`, with neighbours found among dense points.
pub fn dense(
    settings: &Settings,
    points: &[Vec<f32>],
    labels: &[bool],
    seed: u64,
) -> Result<Vec<Synthetic>, ResampleError> {
    let expected = points.first().map_or(0, Vec::len);
    if let Some(row) = points.iter().position(|point| point.len() != expected) {
        return Err(ResampleError::Dimensions { row, found: points[row].len(), expected });
    }
    balance(settings, points.len(), labels, seed, |rows| DenseSpace::new(points, rows))
}

fn balance<S: Space>(
    settings: &Settings,
    rows: usize,
    labels: &[bool],
    seed: u64,
    space_of: impl FnOnce(&[usize]) -> S,
) -> Result<Vec<Synthetic>, ResampleError> {
    if rows != labels.len() {
        return Err(ResampleError::Lengths { rows, labels: labels.len() });
    }
    let (aggressive, other): (Vec<_>, Vec<_>) = (0..rows).partition(|&row| labels[row]);
    let missing = aggressive.len().abs_diff(other.len());
    let rare = if aggressive.len() < other.len() { aggressive } else { other };
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    match settings.method {
        Method::None => Ok(Vec::new()),
        Method::Oversample => {
            require_both_classes(labels, 1)?;
            let copy = |_| Synthetic::copy(rare[generator.random_range(0..rare.len())]);
            Ok((0..missing).map(copy).collect())
        }
        Method::Smote => {
            let neighbours = settings.neighbours;
            if neighbours == 0 {
                return Err(ResampleError::NoNeighbours);
            }
            require_both_classes(labels, neighbours.saturating_add(1))
                .map_err(|reason| ResampleError::TooFewForNeighbours { neighbours, reason })?;
            smote(&space_of(&rare), &rare, missing, neighbours, &mut generator)
        }
    }
}

/// `space` holds the rows `rare`, in that order.
fn smote(
    space: &impl Space,
    rare: &[usize],
    count: usize,
    neighbours: usize,
    generator: &mut ChaCha8Rng,
) -> Result<Vec<Synthetic>, ResampleError> {
    // Drawing first spares the search every point that is never drawn.
    let mut drawn: Vec<usize> = (0..count).map(|_| generator.random_range(0..rare.len())).collect();
    drawn.sort_unstable();
    let repeats: Vec<&[usize]> = drawn.chunk_by(|a, b| a == b).collect();
    let queries: Vec<usize> = repeats.iter().map(|repeat| repeat[0]).collect();

    let mut synthetic = Vec::with_capacity(count);
    for (repeat, nearest) in repeats.iter().zip(neighbours::nearest(space, &queries, neighbours)?) {
        synthetic.extend(repeat.iter().map(|&point| Synthetic {
            first: rare[point],
            second: rare[nearest[generator.random_range(0..neighbours)]],
            weight: generator.random(),
        }));
    }
    Ok(synthetic)
}
