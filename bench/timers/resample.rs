//! Times SMOTE. Arguments: a problem that bench/jobs/smote.py wrote, and how many runs to make.
//!
//! bronca only records each synthetic row's parents. The peer builds the rows, so this does too.

mod allocator;

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use bronca_resample::{Method, ResampleError, Settings, Synthetic};
use bronca_table::SparseRows;
use bronca_task::{Labels, Unobserved};
use rayon::prelude::*;
use serde::Deserialize;

const SMOTE: Settings = Settings { method: Method::Smote, neighbours: 5 };

/// Holds either `points`, or `width` and `rows`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    labels: Vec<bool>,
    points: Vec<Vec<f32>>,
    width: usize,
    rows: Vec<Vec<(u32, f32)>>,
}

fn sparse(features: &SparseRows, labels: &Labels) -> Result<Vec<Synthetic>, ResampleError> {
    let synthetic = bronca_resample::sparse(&SMOTE, features, labels, 0, &Unobserved)?;
    black_box(synthetic.par_iter().map(|row| row.mix(features)).collect::<Vec<_>>());
    Ok(synthetic)
}

fn dense(points: &[Vec<f32>], labels: &Labels) -> Result<Vec<Synthetic>, ResampleError> {
    let synthetic = bronca_resample::dense(&SMOTE, points, labels, 0, &Unobserved)?;
    let mix = |row: &Synthetic| -> Vec<f32> {
        let pairs = points[row.first].iter().zip(&points[row.second]);
        pairs.map(|(first, second)| first + row.weight * (second - first)).collect()
    };
    black_box(synthetic.iter().map(mix).collect::<Vec<_>>());
    Ok(synthetic)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, path, runs, ..] = &arguments[..] else { return Err("usage: PROBLEM RUNS".into()) };
    let problem: Problem = serde_json::from_slice(&std::fs::read(path)?)?;
    let mut features = SparseRows::new(problem.width);
    problem.rows.into_iter().for_each(|row| features.push(row));

    let labels = Labels::from_bools(&problem.labels);
    let (mut seconds, mut synthetic) = (f64::INFINITY, Vec::new());
    for _ in 0..runs.parse()? {
        let start = Instant::now();
        synthetic = if features.is_empty() {
            dense(&problem.points, &labels)?
        } else {
            sparse(&features, &labels)?
        };
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }
    let parents: Vec<_> = synthetic.iter().map(|row| [row.first, row.second]).collect();
    println!("{}", serde_json::json!({ "seconds": seconds, "parents": parents }));
    Ok(())
}
