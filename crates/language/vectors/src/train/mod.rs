//! Subword skip-gram vectors (Bojanowski et al., 2017), the same for any number of threads.
//!
//! The text is read in rounds. A round composes each word's vector from its rows (`inputs`), draws
//! pairs of neighbours (`pairs`), trains the vectors on them (`skip_gram`), and hands the moves back.

mod inputs;
mod matrix;
mod numbered;
mod pairs;
mod posts;
mod settings;
mod skip_gram;
mod table;
mod whiten;

use bronca_task::{Failure, Observer};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use thiserror::Error;

use crate::WordVectors;
use crate::limits::is_usable;
use inputs::Inputs;
use matrix::Matrix;
use numbered::NumberedText;
use pairs::{Pairs, Parts};
pub use posts::train_on_posts;
pub use settings::Settings;
use skip_gram::SkipGram;

/// A round's tokens for each word of the vocabulary. Every round visits every word's rows once, so
/// this keeps that cost a fixed share of the whole.
const ROUND_TOKENS_PER_WORD: usize = 8;
/// Below this, a round's work would not be worth sharing among threads.
const MIN_ROUND_TOKENS: usize = 2048;

#[derive(Debug, Error)]
pub enum TrainError {
    #[error("embed.{key} is {value}; choose a value from {range}")]
    Setting { key: &'static str, value: String, range: String },
    #[error(
        "no words are left to train vectors on; check the text column and the normalize settings, \
         or give a file of vectors"
    )]
    NoWords,
    #[error("no word occurs {min_count} times; lower embed.min_count or give more text")]
    OnlyRareWords { min_count: usize },
    #[error(
        "the word vectors diverged at step {step} of {steps}; \
         lower embed.learning_rate from {learning_rate}"
    )]
    Diverged { step: usize, steps: usize, learning_rate: f64 },
    #[error(transparent)]
    Stopped(Failure),
}

/// Trains vectors on tokenised sentences. Each has a group, which its duplicates share: a word
/// of too few groups is kept under its fingerprint.
pub fn train(
    settings: &Settings,
    sentences: &[Vec<&str>],
    groups: &[u32],
    seed: u64,
    observer: &dyn Observer,
) -> Result<WordVectors, TrainError> {
    settings.check()?;
    assert_eq!(sentences.len(), groups.len(), "each sentence needs a group");
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let NumberedText { words, mut sentences, tokens } =
        NumberedText::new(settings, sentences, groups, &mut random)?;

    let round_tokens = (words.len() * ROUND_TOKENS_PER_WORD).max(MIN_ROUND_TOKENS);
    let round_sentences = sentences.len().div_ceil(tokens.div_ceil(round_tokens));
    let rounds = sentences.len().div_ceil(round_sentences);
    let steps = settings.epochs * rounds;

    let parts = Parts::new(words.len());
    let mut inputs = Inputs::new(&words, settings.layout(), rounds, &mut random);
    let mut skip_gram = SkipGram::new(settings, &words, parts, &mut random);
    let mut vectors = Matrix::zeros(words.len(), settings.dimensions);
    let mut moves = Matrix::zeros(words.len(), settings.dimensions);
    inputs.compose(&mut vectors);

    for step in 0..steps {
        if step % rounds == 0 {
            sentences.shuffle(&mut random);
        }
        let round = sentences.chunks(round_sentences).nth(step % rounds).unwrap_or_default();
        let pairs = Pairs::draw(round, &words, parts, settings.window, random.random());
        let rate = settings.learning_rate * (1.0 - (step as f64 + 0.5) / steps as f64);

        combine(&mut moves, &vectors, |_, start| start);
        skip_gram.descend(&mut vectors, &pairs, rate as f32, random.random());
        combine(&mut moves, &vectors, |start, end| end - start);
        if !all_usable(&moves) {
            let learning_rate = settings.learning_rate;
            return Err(TrainError::Diverged { step: step + 1, steps, learning_rate });
        }
        inputs.absorb(&moves);
        inputs.compose(&mut vectors);
        let heard = observer.progress("training word vectors", step as u64 + 1, Some(steps as u64));
        heard.map_err(TrainError::Stopped)?;
    }
    Ok(table::finish(settings, &words, &vectors, &inputs))
}

/// Replaces each value of `target` by a function of it and the same value of `other`.
fn combine(target: &mut Matrix, other: &Matrix, function: impl Fn(f32, f32) -> f32 + Sync) {
    target.runs_mut(1).zip(other.values().par_chunks(other.stride)).for_each(|(target, other)| {
        for (target, &other) in target.iter_mut().zip(other) {
            *target = function(*target, other);
        }
    });
}

fn all_usable(matrix: &Matrix) -> bool {
    // Folding, unlike stopping at the first, compiles to vector instructions.
    let usable = |row: &[f32]| row.iter().fold(true, |all, &value| all & is_usable(value));
    matrix.values().par_chunks(matrix.stride).all(usable)
}

/// Random numbers for one of several tasks, whichever thread runs it.
fn stream(seed: u64, task: usize) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(task as u64);
    random
}
