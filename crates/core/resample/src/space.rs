//! Inner products between points, in bulk: nearly all the work of finding neighbours.

use bronca_table::{SparseRow, SparseRows};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Axis};

/// All the rows that are being balanced.
pub trait Points: Sync {
    fn width(&self) -> usize;

    /// A row's axes, with its value on each.
    fn entries(&self, row: usize) -> impl Iterator<Item = (usize, f32)>;

    /// The given rows, ready to be searched.
    fn space(&self, rows: &[usize]) -> impl Space;
}

impl Points for &[Vec<f32>] {
    fn width(&self) -> usize {
        self[0].len()
    }

    fn entries(&self, row: usize) -> impl Iterator<Item = (usize, f32)> {
        self[row].iter().copied().enumerate()
    }

    fn space(&self, rows: &[usize]) -> impl Space {
        DenseSpace::new(self, rows)
    }
}

impl Points for SparseRows {
    fn width(&self) -> usize {
        self.width()
    }

    fn entries(&self, row: usize) -> impl Iterator<Item = (usize, f32)> {
        self.row(row).iter().map(|(column, value)| (column as usize, value))
    }

    fn space(&self, rows: &[usize]) -> impl Space {
        SparseSpace::new(self, rows)
    }
}

pub trait Space: Sync {
    fn squared_norms(&self) -> Vec<f32>;

    /// A contiguous row for each query, holding its product with every point.
    fn products(&self, queries: &[usize]) -> Array2<f32>;
}

/// Its rows are contiguous, which `dot` alone does not promise.
fn dense_products(points: &Array2<f32>, queries: &[usize]) -> Array2<f32> {
    let mut products = Array2::zeros((queries.len(), points.nrows()));
    general_mat_mul(1.0, &points.select(Axis(0), queries), &points.t(), 0.0, &mut products);
    products
}

struct DenseSpace(Array2<f32>);

impl DenseSpace {
    fn new(points: &[Vec<f32>], rows: &[usize]) -> Self {
        let shape = (rows.len(), points[rows[0]].len());
        let mut matrix = Array2::from_shape_fn(shape, |(point, axis)| points[rows[point]][axis]);
        // Mean word vectors huddle far from the origin, where products round their distances away.
        matrix -= &(matrix.sum_axis(Axis(0)) / rows.len() as f32);
        Self(matrix)
    }
}

impl Space for DenseSpace {
    fn squared_norms(&self) -> Vec<f32> {
        self.0.outer_iter().map(|point| point.dot(&point)).collect()
    }

    fn products(&self, queries: &[usize]) -> Array2<f32> {
        dense_products(&self.0, queries)
    }
}

/// A column in more than one point out of this many is cheaper in a dense product than in postings.
const COMMON: usize = 8;

/// An inverted index, so that a query only meets the points with which it shares a column.
struct SparseSpace<'a> {
    points: Vec<SparseRow<'a>>,
    /// Where each column's postings start.
    starts: Vec<usize>,
    /// A point and its value.
    postings: Vec<(u32, f32)>,
    /// The common columns, by point. A query skips their postings.
    common: Array2<f32>,
}

impl<'a> SparseSpace<'a> {
    fn new(features: &'a SparseRows, rows: &[usize]) -> Self {
        let points: Vec<_> = rows.iter().map(|&row| features.row(row)).collect();
        let mut starts = vec![0; features.width() + 1];
        for &column in points.iter().flat_map(|point| point.columns) {
            starts[column as usize] += 1;
        }
        // Each column's end, which filling it backwards turns into its start.
        for column in 1..starts.len() {
            starts[column] += starts[column - 1];
        }
        let mut postings = vec![(0, 0.0); starts[features.width()]];
        for (index, point) in points.iter().enumerate().rev() {
            for (column, value) in point.iter() {
                starts[column as usize] -= 1;
                postings[starts[column as usize]] = (index as u32, value);
            }
        }
        let mut space = Self { points, starts, postings, common: Array2::default((0, 0)) };
        space.common = space.common_columns(features.width());
        space
    }

    fn common_columns(&self, width: usize) -> Array2<f32> {
        let columns = (0..width as u32).map(|column| self.postings(column));
        let columns: Vec<_> = columns.filter(|postings| self.is_common(postings)).collect();
        let mut common = Array2::zeros((self.points.len(), columns.len()));
        for (column, postings) in columns.into_iter().enumerate() {
            for &(point, value) in postings {
                common[(point as usize, column)] = value;
            }
        }
        common
    }

    fn is_common(&self, postings: &[(u32, f32)]) -> bool {
        postings.len() * COMMON > self.points.len()
    }

    fn postings(&self, column: u32) -> &[(u32, f32)] {
        &self.postings[self.starts[column as usize]..self.starts[column as usize + 1]]
    }
}

impl Space for SparseSpace<'_> {
    fn squared_norms(&self) -> Vec<f32> {
        self.points.iter().map(|point| point.values.iter().map(|v| v * v).sum()).collect()
    }

    fn products(&self, queries: &[usize]) -> Array2<f32> {
        let mut products = dense_products(&self.common, queries);
        for (&query, mut row) in queries.iter().zip(products.outer_iter_mut()) {
            let row = row.as_slice_mut().expect("a new matrix has contiguous rows");
            for (column, value) in self.points[query].iter() {
                let postings = self.postings(column);
                if self.is_common(postings) {
                    continue;
                }
                for &(point, other) in postings {
                    row[point as usize] += value * other;
                }
            }
        }
        products
    }
}
