//! A tiny training step and scoring, compared with the CPU's plainest path.

use bronca_compute::{Backend, Cpu, Limit, Slot};
use bronca_task::Task;

use crate::{
    Example, Network, NetworkError, NetworkScorer, SecondBranch, Sequences, Settings, Trainer,
};

/// Well above what rounding to 16 or 8 bits gives, and well below what a wrong kernel does.
const TOLERANCE: f64 = 0.1;

/// The distance between two lists, as a share of the expected one's length. NaN if either has one.
pub fn relative_error(found: &[f32], expected: &[f32]) -> f64 {
    assert_eq!(found.len(), expected.len());
    let (mut distance, mut length) = (0.0, 0.0);
    for (&found, &expected) in found.iter().zip(expected) {
        distance += f64::from(found - expected).powi(2);
        length += f64::from(expected).powi(2);
    }
    (distance / (length + f64::MIN_POSITIVE)).sqrt()
}

/// Returns the largest relative error in both networks' margins and gradients.
pub fn check<B: Backend + Clone>(backend: &B) -> Result<f64, NetworkError> {
    let mut largest: f64 = 0.0;
    for second_branch in [SecondBranch::Gru, SecondBranch::Cnn] {
        let expected = exercise(&Cpu::new(Limit::Avx2), second_branch)?;
        for (found, expected) in exercise(backend, second_branch)?.iter().zip(&expected) {
            let error = relative_error(found, expected);
            if error.is_nan() || error > TOLERANCE {
                return Err(NetworkError::SelfCheck { device: backend.describe(), error });
            }
            largest = largest.max(error);
        }
    }
    Ok(largest)
}

fn exercise<B: Backend + Clone>(
    backend: &B,
    second_branch: SecondBranch,
) -> Result<[Vec<f32>; 2], NetworkError> {
    // More than 16 units and 16 texts, so that several of a card's blocks must meet.
    const DIMENSIONS: usize = 10;
    const WORDS: u32 = 23;
    let vectors = (0..WORDS * DIMENSIONS as u32).map(|at| ((at * at) as f32).sin()).collect();
    let text = |row: u32| (0..row % 6).map(|position| (7 * row + 3 * position) % WORDS).collect();
    let sequences =
        Sequences { dimensions: DIMENSIONS, vectors, texts: (0..29).map(text).collect() };
    let settings =
        Settings { second_branch, units: 36, filters: 9, dense_units: 12, ..Settings::default() };
    let network = Network::initial(settings.architecture(DIMENSIONS, &Task::default()), 0)?;

    let margins = NetworkScorer::on(backend, &network)?.margins(&sequences)?;
    let mut trainer = Trainer::new(backend, &settings, &network, &sequences, 0)?;
    let (texts, labels) = (sequences.texts.iter(), [[Some(0.0)], [Some(1.0)]]);
    let examples: Vec<_> = texts.map(|text| Example::real(text, &labels[text.len() % 2])).collect();
    trainer.step(&examples)?;
    Ok([margins.into_iter().collect(), trainer.read(Slot::Gradient)?.concat()])
}
