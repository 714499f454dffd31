//! Evens out the classes with synthetic rows of the rarer ones: copies, or SMOTE's mixtures.

mod arranging;
mod neighbours;
mod space;
mod stored;
mod synthetic;

use bronca_split::{SplitError, require_each_class};
use bronca_table::SparseRows;
use bronca_task::{Failure, Labels, Observer};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use space::Points;
pub use stored::Synthetics;
pub use synthetic::Synthetic;

/// In a class of up to this many rows, SMOTE's neighbours are exact. A larger class is ordered so
/// that like rows lie together, and each row's neighbours are the nearest of this many around it.
pub const EXACT_ROWS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How a rarer class is brought up to the size of the largest.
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
    #[error("synthetic row {0} does not lie between two rows of one class: run `balance` again")]
    ForeignRow(usize),
    #[error(transparent)]
    Stopped(Failure),
}

/// The synthetic rows that balance `labels`, with neighbours found among sparse features.
pub fn sparse(
    settings: &Settings,
    features: &SparseRows,
    labels: &Labels,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<Synthetic>, ResampleError> {
    balance(settings, (features, features.len()), labels, seed, observer)
}

/// The synthetic rows that balance `labels`, with neighbours found among dense points.
pub fn dense(
    settings: &Settings,
    points: &[Vec<f32>],
    labels: &Labels,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<Synthetic>, ResampleError> {
    let expected = points.first().map_or(0, Vec::len);
    if let Some(row) = points.iter().position(|point| point.len() != expected) {
        return Err(ResampleError::Dimensions { row, found: points[row].len(), expected });
    }
    balance(settings, (&points, points.len()), labels, seed, observer)
}

fn balance(
    settings: &Settings,
    (points, rows): (&impl Points, usize),
    labels: &Labels,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<Synthetic>, ResampleError> {
    if rows != labels.len() {
        return Err(ResampleError::Lengths { rows, labels: labels.len() });
    }
    let neighbours = settings.neighbours;
    match settings.method {
        Method::None => return Ok(Vec::new()),
        Method::Oversample => require_each_class(labels, 1)?,
        Method::Smote if neighbours == 0 => return Err(ResampleError::NoNeighbours),
        Method::Smote => require_each_class(labels, neighbours.saturating_add(1))
            .map_err(|reason| ResampleError::TooFewForNeighbours { neighbours, reason })?,
    }
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    let mut synthetic = Vec::new();
    for shortfall in shortfalls(labels) {
        if settings.method == Method::Smote {
            synthetic.extend(smote(points, shortfall, neighbours, &mut generator, observer)?);
        } else {
            let Shortfall { head, rare, missing } = shortfall;
            let copy = |_| Synthetic::copy(rare[generator.random_range(0..rare.len())], head);
            synthetic.extend((0..missing).map(copy));
        }
    }
    Ok(synthetic)
}

/// The rows that a head has too few of, and how many more it needs.
struct Shortfall {
    head: usize,
    rare: Vec<usize>,
    missing: usize,
}

/// A class is set against the largest class, and a label's rarer side against its other one.
fn shortfalls(labels: &Labels) -> impl Iterator<Item = Shortfall> {
    let counts = labels.counts(0..labels.len());
    let largest_class = counts.iter().map(|&[_, members]| members).max().unwrap_or(0);
    counts.into_iter().enumerate().map(move |(head, [others, members])| {
        let (side, wanted) = match labels.task().is_classes() {
            true => (true, largest_class),
            false => (members < others, members.max(others)),
        };
        let rare = (0..labels.len()).filter(|&row| labels.holds(row, head) == Some(side));
        let rare = Vec::from_iter(rare);
        Shortfall { head, missing: wanted as usize - rare.len(), rare }
    })
}

fn smote(
    points: &impl Points,
    Shortfall { head, mut rare, missing: count }: Shortfall,
    neighbours: usize,
    generator: &mut ChaCha8Rng,
    observer: &dyn Observer,
) -> Result<Vec<Synthetic>, ResampleError> {
    if rare.len() > EXACT_ROWS {
        arranging::arrange(points, &mut rare, neighbours::RUN);
    }
    // Drawing first spares the search every point that is never drawn.
    let mut drawn: Vec<usize> = (0..count).map(|_| generator.random_range(0..rare.len())).collect();
    drawn.sort_unstable();
    let repeats: Vec<&[usize]> = drawn.chunk_by(|a, b| a == b).collect();
    let queries: Vec<usize> = repeats.iter().map(|repeat| repeat[0]).collect();

    let nearest = neighbours::nearest(points, &rare, &queries, neighbours, observer)?;
    let mut synthetic = Vec::with_capacity(count);
    for (repeat, nearest) in repeats.iter().zip(nearest) {
        synthetic.extend(repeat.iter().map(|&point| Synthetic {
            first: rare[point],
            second: rare[nearest[generator.random_range(0..neighbours)]],
            weight: generator.random(),
            head,
        }));
    }
    Ok(synthetic)
}
