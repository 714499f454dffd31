use ndarray::ArrayView1;
use rayon::prelude::*;
use smartcore::algorithm::neighbour::linear_search::LinearKNNSearch;
use smartcore::metrics::distance::Distance;

use crate::ResampleError;
use crate::space::Space;

/// Queries whose products are taken together. Fixed, so that threads cannot change any rounding.
const BLOCK: usize = 64;

/// Each query's `k` nearest other points by Euclidean distance, in ascending order of index.
pub fn nearest(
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
