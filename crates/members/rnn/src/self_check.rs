//! Scoring and two training steps of tiny networks, compared with the CPU's plainest path.

use bronca_compute::{Backend, Cpu, Limit, Role, Slot};
use bronca_cuda::Cuda;
use bronca_task::Task;

use crate::{
    Example, Network, NetworkError, NetworkScorer, SecondBranch, Sequences, Settings, Trainer,
};

/// Well above what rounding to 16 or 8 bits gives, and well below what a wrong kernel does.
const TOLERANCE: f64 = 0.1;

// More than 16 units and 16 texts, so that several of a card's blocks must meet.
const UNITS: usize = 36;
const TEXTS: u32 = 29;
const SECOND_BATCH: usize = 17;
const DIMENSIONS: usize = 10;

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

/// Returns the largest relative error in what both networks compute, in scoring and in training.
pub fn check<B: Backend + Clone>(backend: &B) -> Result<f64, NetworkError> {
    let differs = |what, error| NetworkError::SelfCheck { device: backend.describe(), what, error };
    let mut largest: f64 = 0.0;
    for second_branch in [SecondBranch::Gru, SecondBranch::Cnn] {
        let expected = exercise(&Cpu::new(Limit::Avx2), second_branch)?;
        let found = exercise(backend, second_branch).map_err(|error| match error {
            // These would blame the user's word vectors.
            NetworkError::Score(_) | NetworkError::Diverged { .. } => differs("results", f64::NAN),
            other => other,
        })?;
        for ((what, found), (_, expected)) in found.iter().zip(&expected) {
            let error = relative_error(found, expected);
            if error.is_nan() || error > TOLERANCE {
                return Err(differs(what, error));
            }
            largest = largest.max(error);
        }
    }
    Ok(largest)
}

/// The size of a network decides the form of each pass of its recurrences, and the test network
/// is small enough for any. So each form is checked that a larger one may take on this card.
pub fn check_card(cuda: &Cuda) -> Result<f64, NetworkError> {
    let error = check(cuda)?;
    let other_error = cuda.only_per_step().as_ref().map(check).transpose()?;
    Ok(other_error.map_or(error, |other| other.max(error)))
}

/// Each result, under the name that a message gives it.
fn exercise<B: Backend + Clone>(
    backend: &B,
    second_branch: SecondBranch,
) -> Result<[(&'static str, Vec<f32>); 4], NetworkError> {
    let (sequences, settings) = (test_texts(), test_settings(second_branch));
    let network = Network::initial(settings.architecture(DIMENSIONS, &Task::default()), 0)?;
    let margins = NetworkScorer::on(backend, &network)?.margins(&sequences)?;

    let (texts, labels) = (sequences.texts.iter(), [[Some(0.0)], [Some(1.0)]]);
    let examples: Vec<_> = texts.map(|text| Example::real(text, &labels[text.len() % 2])).collect();
    let mut trainer = Trainer::new(backend, &settings, &network, &sequences, 0)?;
    trainer.step(&examples)?;
    let gradients = trainer.read(Slot::Gradient)?.concat();
    // A card records its first step as a graph, and replays that on batches of any other shape.
    trainer.step(&examples[..SECOND_BATCH])?;
    let texts = Vec::from_iter(sequences.texts[..SECOND_BATCH].iter().map(Vec::as_slice));

    Ok([
        ("scores", margins.into_iter().collect()),
        ("gradients", gradients),
        ("weights after two steps", changes(&network, &trainer.network()?)),
        ("scores after two steps", trainer.margins(&texts)?.into_iter().collect()),
    ])
}

fn test_texts() -> Sequences {
    const WORDS: u32 = 23;
    let vectors = (0..WORDS * DIMENSIONS as u32).map(|at| ((at * at) as f32).sin()).collect();
    let text = |row: u32| (0..row % 6).map(|position| (7 * row + 3 * position) % WORDS).collect();
    Sequences { dimensions: DIMENSIONS, vectors, texts: (0..TEXTS).map(text).collect() }
}

fn test_settings(second_branch: SecondBranch) -> Settings {
    Settings {
        second_branch,
        units: UNITS,
        filters: 9,
        dense_units: 12,
        max_tokens: 6,
        learning_rate: 1e-3,
        // With the usual one, Adam takes a full step along the sign of a gradient that is all
        // rounding, and two right devices differ.
        epsilon: 1e-2,
        ..Settings::default()
    }
}

/// How Adam moved each weight. Beside the weights themselves, a wrong step would be too small to see.
fn changes(before: &Network, after: &Network) -> Vec<f32> {
    let tensors = before.tensors().iter().zip(after.tensors());
    let learned = tensors.filter(|(tensor, _)| tensor.role != Role::Statistic);
    let values = learned.flat_map(|(before, after)| before.values.iter().zip(&after.values));
    values.map(|(before, after)| after - before).collect()
}
