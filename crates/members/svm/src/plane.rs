use bronca_table::SparseRow;

/// One head's linear function.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    /// One for each column of the features.
    pub weights: Vec<f32>,
    pub bias: f32,
}

impl Plane {
    /// Positive where the head holds. Panics if the row is wider than the weights.
    pub fn margin(&self, row: SparseRow) -> f32 {
        dot(&self.weights, row) + self.bias
    }
}

/// Separate running sums, so that no addition waits for the one before it.
const LANES: usize = 4;

pub(crate) fn dot(weights: &[f32], row: SparseRow) -> f32 {
    let (columns, last_columns) = row.columns.as_chunks::<LANES>();
    let (values, last_values) = row.values.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (columns, values) in columns.iter().zip(values) {
        for lane in 0..LANES {
            sums[lane] += weights[columns[lane] as usize] * values[lane];
        }
    }
    for (&column, value) in last_columns.iter().zip(last_values) {
        sums[0] += weights[column as usize] * value;
    }
    sums.iter().sum()
}

pub(crate) fn add_scaled(weights: &mut [f32], scale: f32, row: SparseRow) {
    let (columns, last_columns) = row.columns.as_chunks::<LANES>();
    let (values, last_values) = row.values.as_chunks::<LANES>();
    for (columns, values) in columns.iter().zip(values) {
        for lane in 0..LANES {
            weights[columns[lane] as usize] += scale * values[lane];
        }
    }
    for (&column, value) in last_columns.iter().zip(last_values) {
        weights[column as usize] += scale * value;
    }
}

pub(crate) fn squared_norm(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<{ 4 * LANES }>();
    let mut sums = [0.0; 4 * LANES];
    for chunk in chunks {
        for (sum, value) in sums.iter_mut().zip(chunk) {
            *sum += value * value;
        }
    }
    sums.iter().sum::<f32>() + rest.iter().map(|value| value * value).sum::<f32>()
}
