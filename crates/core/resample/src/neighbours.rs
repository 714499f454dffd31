use std::sync::atomic::{AtomicU64, Ordering};

use bronca_task::Observer;
use ndarray::ArrayView1;
use rayon::prelude::*;
use smartcore::algorithm::neighbour::linear_search::LinearKNNSearch;
use smartcore::metrics::distance::Distance;

use crate::space::{Points, Space};
use crate::{EXACT_ROWS, ResampleError};

/// Queries whose products are taken together. Fixed, so that threads cannot change any rounding.
const BLOCK: usize = 64;

/// Queries that lie within a run of this many rows search the same rows.
pub const RUN: usize = EXACT_ROWS / 2;

/// Each query's `k` nearest other rows by Euclidean distance, among the [`EXACT_ROWS`] around it in
/// `rows`. Queries and results are places in `rows`, in ascending order.
pub fn nearest(
    points: &impl Points,
    rows: &[usize],
    queries: &[usize],
    k: usize,
    observer: &dyn Observer,
) -> Result<Vec<Vec<usize>>, ResampleError> {
    let searched = EXACT_ROWS.max(k + 1).min(rows.len());
    let first_searched = |query: usize| {
        let middle = query / RUN * RUN + RUN / 2;
        middle.saturating_sub(searched / 2).min(rows.len() - searched)
    };
    let done = AtomicU64::new(0);
    let search_run = |run: &[usize]| {
        let first = first_searched(run[0]);
        let run = Vec::from_iter(run.iter().map(|query| query - first));
        let mut found = nearest_in(&points.space(&rows[first..][..searched]), &run, k)?;
        found.iter_mut().flatten().for_each(|place| *place += first);
        let done = done.fetch_add(run.len() as u64, Ordering::Relaxed) + run.len() as u64;
        let reported = observer.progress("finding neighbours", done, Some(queries.len() as u64));
        reported.map(|()| found).map_err(ResampleError::Stopped)
    };
    let runs = queries.par_chunk_by(|&a, &b| first_searched(a) == first_searched(b));
    let found: Vec<_> = runs.map(search_run).collect::<Result<_, _>>()?;
    Ok(found.into_iter().flatten().collect())
}

fn nearest_in(
    space: &impl Space,
    queries: &[usize],
    k: usize,
) -> Result<Vec<Vec<usize>>, ResampleError> {
    let squared_norms = space.squared_norms();
    // No squared distance exceeds four times the largest squared norm.
    if squared_norms.iter().any(|norm| !(4.0 * norm).is_finite()) {
        return Err(ResampleError::NotFinite);
    }
    let search_block = |block: &[usize]| {
        let products = space.products(block);
        let search_one = |(&query, products)| search(query, products, &squared_norms, k);
        block.iter().zip(products.outer_iter()).map(search_one).collect::<Vec<_>>()
    };
    Ok(queries.par_chunks(BLOCK).flat_map_iter(search_block).collect())
}

fn search(query: usize, products: ArrayView1<f32>, squared_norms: &[f32], k: usize) -> Vec<usize> {
    let products = products.as_slice().expect("rows of products are contiguous");
    // The squared distance, less the query's own squared norm, which changes no order.
    let mut distances: Vec<f32> =
        squared_norms.iter().zip(products).map(|(norm, product)| norm - 2.0 * product).collect();
    distances[query] = f32::INFINITY;
    let search = LinearKNNSearch::new(distances, Precomputed).expect("it only stores the points");
    let found = search.find(&0.0, k).expect("there are more points than neighbours");
    let mut points: Vec<usize> = found.into_iter().map(|(point, ..)| point).collect();
    points.sort_unstable();
    points
}

/// smartcore's own metric takes one pair at a time, many times slower than a matrix product. So
/// each point is handed to its search as that point's distance from the query.
#[derive(Clone)]
struct Precomputed;

impl Distance<f32> for Precomputed {
    #[inline]
    fn distance(&self, _query: &f32, point: &f32) -> f64 {
        f64::from(*point)
    }
}
