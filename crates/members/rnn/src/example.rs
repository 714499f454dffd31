use std::cmp::Reverse;

use bronca_compute::{Heads, PackedBatch, StepScalars, Token};

use crate::{NetworkError, Sequences};

/// A text to learn from: a real one, or one that SMOTE places between two.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// The text, or the heavier parent, which sets the length.
    words: &'a [u32],
    lighter: &'a [u32],
    lighter_weight: f32,
    /// Its row of `Labels`, or nothing for a text that is only scored.
    labels: &'a [Option<f32>],
}

impl<'a> Example<'a> {
    pub fn real(words: &'a [u32], labels: &'a [Option<f32>]) -> Self {
        Self { words, lighter: &[], lighter_weight: 0.0, labels }
    }

    /// `(1 - weight) * first + weight * second`, position by position.
    pub fn mixed(
        first: &'a [u32],
        second: &'a [u32],
        weight: f32,
        labels: &'a [Option<f32>],
    ) -> Self {
        if weight <= 0.5 {
            Self { words: first, lighter: second, lighter_weight: weight, labels }
        } else {
            Self { words: second, lighter: first, lighter_weight: 1.0 - weight, labels }
        }
    }

    fn token(&self, position: usize) -> Token {
        let first = self.words[position];
        let mixed = |&second| Token { first, second, weight: self.lighter_weight };
        self.lighter.get(position).map_or(Token::word(first), mixed)
    }
}

/// Cuts the examples at `max_tokens` and packs them. Those of one length keep their order.
pub fn pack(
    examples: &[Example],
    max_tokens: usize,
    heads: Heads,
    step: StepScalars,
) -> PackedBatch {
    let length = |example: &Example| example.words.len().min(max_tokens) as u32;
    let mut sorted = examples.to_vec();
    sorted.sort_by_key(|example| Reverse(length(example)));
    let lengths = sorted.iter().map(length).collect();
    let targets = sorted.iter().flat_map(|example| heads.targets(example.labels)).collect();
    PackedBatch::new(lengths, targets, step, |text, position| sorted[text].token(position))
}

/// Makes sure that a network reading `dimensions` finds a vector for every word.
pub fn check_sequences(sequences: &Sequences, dimensions: usize) -> Result<(), NetworkError> {
    if sequences.dimensions != dimensions {
        return Err(NetworkError::WrongVectors {
            found: sequences.dimensions,
            expected: dimensions,
        });
    }
    let words = sequences.vectors.len() / dimensions;
    for (text, indices) in sequences.texts.iter().enumerate() {
        if let Some(&word) = indices.iter().find(|&&word| word as usize >= words) {
            return Err(NetworkError::UnknownWord { text, word, words });
        }
    }
    Ok(())
}
