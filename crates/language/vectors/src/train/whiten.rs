//! Vectors from a small corpus lie along a few directions, and a briefly trained network finds only
//! the strongest. Whitening gives every direction the same weight.

use rayon::prelude::*;

use crate::layout::add_scaled;

/// Added to each variance, as a share of their mean, so that an empty direction is not blown up.
const RIDGE: f64 = 1e-3;
/// The largest value, in multiples of the scale. If all words are alike, the gain that parts them
/// would throw their subwords' rows much further out.
const REACH: f32 = 100.0;

/// Gives running text a mean of zero, uncorrelated dimensions and a root mean square of `scale`.
///
/// The first rows of `values` are the words that `counts` counts. The map is affine and moves the
/// other rows too, so a mean of subwords keeps its place among the words.
pub(super) fn whiten(values: &mut [f32], dimensions: usize, counts: &[usize], scale: f32) {
    let tokens = counts.iter().sum::<usize>() as f32;
    let shares: Vec<f32> = counts.iter().map(|&count| count as f32 / tokens).collect();

    let mut mean = vec![0.0; dimensions];
    for (row, &share) in values.chunks(dimensions).zip(&shares) {
        add_scaled(&mut mean, share, row);
    }
    values.par_chunks_mut(dimensions).for_each(|row| add_scaled(row, -1.0, &mean));

    let variance = mean_square(values, dimensions, &shares);
    // A lone word is its own mean.
    if variance == 0.0 {
        return;
    }
    let mut covariance = covariance(values, dimensions, &shares);
    covariance.iter_mut().for_each(|row| row[0] += RIDGE * variance);
    let factor = cholesky(covariance);
    values.par_chunks_mut(dimensions).for_each(|row| solve(&factor, row));

    let gain = scale / mean_square(values, dimensions, &shares).sqrt() as f32;
    let reach = REACH * scale;
    values.par_iter_mut().for_each(|value| *value = (*value * gain).clamp(-reach, reach));
}

fn mean_square(values: &[f32], dimensions: usize, shares: &[f32]) -> f64 {
    let squares = |row: &[f32]| row.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>();
    let rows = values.chunks(dimensions).zip(shares);
    rows.map(|(row, &share)| f64::from(share) * squares(row)).sum::<f64>() / dimensions as f64
}

/// The upper triangle: each row starts at the diagonal.
fn covariance(values: &[f32], dimensions: usize, shares: &[f32]) -> Vec<Vec<f64>> {
    let row_from = |diagonal: usize| {
        let mut totals = vec![0.0; dimensions - diagonal];
        for (word, &share) in values.chunks(dimensions).zip(shares) {
            let weight = f64::from(share) * f64::from(word[diagonal]);
            for (total, &value) in totals.iter_mut().zip(&word[diagonal..]) {
                *total += weight * f64::from(value);
            }
        }
        totals
    };
    (0..dimensions).into_par_iter().map(row_from).collect()
}

/// The upper triangle U for which UᵀU is the matrix.
fn cholesky(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f32>> {
    let mut factor = Vec::new();
    for diagonal in 0..matrix.len() {
        let root = matrix[diagonal][0].sqrt();
        let pivot: Vec<f64> = matrix[diagonal].iter().map(|value| value / root).collect();
        for (offset, row) in matrix[diagonal..].iter_mut().enumerate().skip(1) {
            for (value, above) in row.iter_mut().zip(&pivot[offset..]) {
                *value -= pivot[offset] * above;
            }
        }
        factor.push(pivot.into_iter().map(|value| value as f32).collect());
    }
    factor
}

/// Replaces x by the z for which Uᵀz = x.
fn solve(factor: &[Vec<f32>], vector: &mut [f32]) {
    for (diagonal, row) in factor.iter().enumerate() {
        let solved = vector[diagonal] / row[0];
        vector[diagonal] = solved;
        add_scaled(&mut vector[diagonal + 1..], -solved, &row[1..]);
    }
}
