use bronca_rnn::{Example, SecondBranch, Sequences, Settings};
use bronca_task::Labels;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const BRANCHES: [SecondBranch; 2] = [SecondBranch::Gru, SecondBranch::Cnn];

/// Sizes that fill no tile, and take several.
pub fn small_settings(second_branch: SecondBranch) -> Settings {
    Settings {
        second_branch,
        units: 35,
        filters: 37,
        dense_units: 19,
        batch_size: 61,
        max_tokens: 11,
        learning_rate: 3e-3,
        ..Settings::default()
    }
}

/// Random texts of 0 to 13 words. A text is aggressive when it holds one of three words.
pub fn corpus(rows: usize) -> (Sequences, Labels) {
    let (dimensions, words) = (21, 50);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let vectors = (0..dimensions * words).map(|_| random.random_range(-1.0..1.0)).collect();
    let text = |row| (0..row * 5 % 14).map(|_| random.random_range(0..words as u32)).collect();
    let texts: Vec<Vec<u32>> = (0..rows).map(text).collect();
    let labels: Vec<_> = texts.iter().map(|text| text.iter().any(|&word| word < 3)).collect();
    (Sequences { dimensions, vectors, texts }, Labels::from_bools(&labels))
}

pub fn examples<'a>(sequences: &'a Sequences, labels: &'a Labels) -> Vec<Example<'a>> {
    let texts = sequences.texts.iter().enumerate();
    texts.map(|(row, text)| Example::real(text, labels.row(row))).collect()
}
