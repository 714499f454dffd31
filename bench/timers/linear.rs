//! Times the SVM. Arguments: a problem that bench/jobs/smote.py wrote, and how many runs to make.

mod allocator;

use std::error::Error;
use std::time::Instant;

use bronca_svm::{Settings, fit, solve};
use bronca_table::SparseRows;
use bronca_task::{Labels, Unobserved};
use serde::Deserialize;

#[derive(Deserialize)]
struct Problem {
    labels: Vec<bool>,
    width: usize,
    rows: Vec<Vec<(u32, f32)>>,
}

/// The least time of `runs` runs, and the last result.
fn time<T>(runs: usize, work: impl Fn() -> T) -> (f64, T) {
    let run = |_| {
        let start = Instant::now();
        let result = work();
        (start.elapsed().as_secs_f64(), result)
    };
    (1..runs).map(run).fold(run(0), |(least, _), (seconds, result)| (seconds.min(least), result))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, path, runs, ..] = &arguments[..] else { return Err("usage: PROBLEM RUNS".into()) };
    let Problem { labels, width, rows } = serde_json::from_slice(&std::fs::read(path)?)?;
    let mut features = SparseRows::new(width);
    rows.into_iter().for_each(|row| features.push(row));
    let (settings, runs) = (Settings::default(), runs.parse()?);

    let rows: Vec<usize> = (0..labels.len()).collect();
    let labels = &Labels::from_bools(&labels);
    let (seconds, svm) = time(runs, || solve(&settings, &features, labels, &rows, 0));
    let problem = bronca_svm::Problem {
        weighed_for: &|_| Box::new(features.clone()),
        labels,
        groups: &Vec::from_iter(0..labels.len() as u32),
        synthetic: &[],
        extra: &Labels::default(),
        extra_weights: &[],
    };
    let (calibrated_seconds, calibrated) = time(runs, || fit(&settings, &problem, 0, &Unobserved));
    let (svm, _) = (svm?.planes.remove(0), calibrated?);

    let result = serde_json::json!({
        "seconds": seconds,
        "calibrated_seconds": calibrated_seconds,
        "weights": svm.weights,
        "bias": svm.bias,
    });
    println!("{result}");
    Ok(())
}
