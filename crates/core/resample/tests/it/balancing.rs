use std::collections::HashSet;
use std::sync::Mutex;

use bronca_resample::{EXACT_ROWS, Method, ResampleError, Settings, Synthetic, dense, sparse};
use bronca_table::SparseRows;
use bronca_task::{Failure, Labels, Observer, Task, Unobserved};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SMOTE: Settings = Settings { method: Method::Smote, neighbours: 5 };
const WIDTH: usize = 60;

/// Points of unequal norms with columns from common to rare, an empty one and a duplicate among
/// them. Every fifth is aggressive.
fn problem(rows: usize) -> (Vec<Vec<f32>>, Labels) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut value = |column: usize| match random.random_bool(1.0 / (1 + column) as f64) {
        true => random.random_range(-1.0..2.0),
        false => 0.0,
    };
    let mut points: Vec<Vec<f32>> =
        (0..rows).map(|_| (0..WIDTH).map(&mut value).collect()).collect();
    points[0].fill(0.0);
    points[5] = points[10].clone();
    (points, Labels::from_bools(&Vec::from_iter((0..rows).map(|row| row % 5 == 0))))
}

fn as_sparse(points: &[Vec<f32>]) -> SparseRows {
    let mut features = SparseRows::new(WIDTH);
    for point in points {
        features.push((0..).zip(point.iter().copied()).filter(|&(_, value)| value != 0.0));
    }
    features
}

fn assert_partners_are_nearest(synthetic: &[Synthetic], points: &[Vec<f32>], labels: &Labels) {
    let (_, labels) = labels.of_head(0);
    let distance = |a: usize, b: usize| -> f32 {
        points[a].iter().zip(&points[b]).map(|(a, b)| (a - b).powi(2)).sum()
    };
    let mut ranks = HashSet::new();
    for &Synthetic { first, second, weight, .. } in synthetic {
        assert!(labels[first] && labels[second] && first != second && (0.0..1.0).contains(&weight));
        let others = (0..points.len()).filter(|&row| labels[row] && row != first);
        let limit = distance(first, second) - 1e-4;
        ranks.insert(others.filter(|&row| distance(first, row) < limit).count());
    }
    assert_eq!(ranks, (0..SMOTE.neighbours).collect());
}

#[test]
fn smote_evens_the_classes_with_nearest_neighbours() {
    let (points, labels) = problem(1000);
    let far_off: Vec<Vec<f32>> =
        points.iter().map(|point| point.iter().map(|value| value + 100.0).collect()).collect();
    for synthetic in [
        sparse(&SMOTE, &as_sparse(&points), &labels, 3, &Unobserved).unwrap(),
        dense(&SMOTE, &points, &labels, 3, &Unobserved).unwrap(),
        dense(&SMOTE, &far_off, &labels, 3, &Unobserved).unwrap(),
    ] {
        assert_eq!(synthetic.len(), 600);
        assert_partners_are_nearest(&synthetic, &points, &labels);
    }
}

#[test]
fn oversampling_copies_whichever_class_is_rarer() {
    let (points, labels) = problem(100);
    let flipped: Vec<bool> = labels.of_head(0).1.iter().map(|label| !label).collect();
    let settings = Settings { method: Method::Oversample, ..SMOTE };
    let copies = dense(&settings, &points, &Labels::from_bools(&flipped), 3, &Unobserved).unwrap();
    assert_eq!(copies.len(), 60);
    assert!(copies.iter().all(|row| row.first == row.second && !flipped[row.first]));
    assert_eq!(dense(&Settings::default(), &points, &labels, 3, &Unobserved).unwrap(), []);
}

#[test]
fn the_seed_decides_and_the_thread_count_does_not() {
    let (points, labels) = problem(1000);
    let run = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| dense(&SMOTE, &points, &labels, seed, &Unobserved).unwrap())
    };
    assert_eq!(run(1, 3), run(8, 3));
    assert_ne!(run(1, 3), run(1, 4));
}

#[test]
fn identical_or_featureless_rows_still_have_neighbours() {
    let labels = problem(50).1;
    assert_eq!(dense(&SMOTE, &vec![vec![]; 50], &labels, 0, &Unobserved).unwrap().len(), 30);
    assert_eq!(
        sparse(&SMOTE, &as_sparse(&vec![vec![]; 50]), &labels, 0, &Unobserved).unwrap().len(),
        30
    );
    assert_eq!(
        sparse(&SMOTE, &as_sparse(&vec![vec![1.0]; 50]), &labels, 0, &Unobserved).unwrap().len(),
        30
    );
}

#[test]
fn too_few_rows_name_the_class_its_count_and_the_minimum() {
    let (points, labels) = problem(15);
    let message = dense(&SMOTE, &points, &labels, 0, &Unobserved).unwrap_err().to_string();
    assert!(message.contains("aggressive class has 3 row(s) and needs at least 6"), "{message}");
}

#[test]
fn unusable_input_is_an_error() {
    let (mut points, labels) = problem(50);
    let lonely = Settings { neighbours: 0, ..SMOTE };
    assert!(matches!(
        dense(&lonely, &points, &labels, 0, &Unobserved),
        Err(ResampleError::NoNeighbours)
    ));
    assert!(matches!(
        dense(&SMOTE, &points[1..], &labels, 0, &Unobserved),
        Err(ResampleError::Lengths { .. })
    ));
    points[5][0] = f32::NAN;
    assert!(matches!(
        dense(&SMOTE, &points, &labels, 0, &Unobserved),
        Err(ResampleError::NotFinite)
    ));
    points[7].pop();
    let ragged = dense(&SMOTE, &points, &labels, 0, &Unobserved);
    assert!(matches!(ragged, Err(ResampleError::Dimensions { row: 7, .. })));
}

/// The counts of the real and the synthetic rows together.
fn balanced(points: &[Vec<f32>], mut labels: Labels) -> Vec<[u32; 2]> {
    let synthetic = dense(&SMOTE, points, &labels, 0, &Unobserved).unwrap();
    labels.append(&Synthetic::labels(&synthetic, &labels).unwrap());
    labels.counts(0..labels.len())
}

#[test]
fn each_class_grows_to_the_largest_and_each_label_is_evened_on_its_own() {
    let (points, _) = problem(100);
    let mut classes = Labels::new(&Task::classes(["a", "b", "c"]).unwrap());
    let mut labels = Labels::new(&Task::labels(["a", "b"]).unwrap());
    for row in 0..100 {
        classes.push_class(Some(usize::from(row >= 60) + usize::from(row >= 90)));
        labels.push(&[Some(f32::from(row < 10)), (row < 50).then(|| f32::from(row < 30))]);
    }
    assert_eq!(balanced(&points, classes), [[120, 60]; 3]);
    assert_eq!(balanced(&points, labels), [[90, 90], [30, 30]]);
}

struct Progress(Mutex<Vec<(u64, Option<u64>)>>);

impl Observer for Progress {
    fn progress(&self, _: &str, done: u64, total: Option<u64>) -> Result<(), Failure> {
        self.0.lock().unwrap().push((done, total));
        Ok(())
    }
}

#[test]
fn a_class_too_large_for_exact_search_still_gets_near_partners_and_shows_progress() {
    let (rare, mut random) = (4 * EXACT_ROWS, ChaCha8Rng::seed_from_u64(2));
    let points: Vec<Vec<f32>> =
        (0..2 * rare + 300).map(|_| (0..4).map(|_| random.random()).collect()).collect();
    let labels = Labels::from_bools(&Vec::from_iter((0..points.len()).map(|row| row < rare)));
    let distance = |a: usize, b: usize| -> f32 {
        points[a].iter().zip(&points[b]).map(|(a, b)| (a - b).powi(2)).sum()
    };
    let is_among_nearest = |&&Synthetic { first, second, .. }: &&Synthetic| {
        let nearer = (0..rare).filter(|&row| distance(first, row) < distance(first, second));
        first != second && second < rare && nearer.count() <= SMOTE.neighbours
    };
    let progress = Progress(Mutex::default());
    for synthetic in [
        sparse(&SMOTE, &as_sparse(&points), &labels, 3, &Unobserved).unwrap(),
        dense(&SMOTE, &points, &labels, 3, &progress).unwrap(),
    ] {
        // Among any quarter of the class, only one partner in four would be.
        assert!(synthetic.iter().filter(is_among_nearest).count() > 200);
        assert_eq!(synthetic.len(), 300);
    }
    let reports = progress.0.into_inner().unwrap();
    assert!(reports.len() > 1 && reports.iter().any(|&(done, total)| Some(done) == total));
}
