//! The tiny encoders of scripts/fixtures/encoder.py, and a task that they can learn.

use std::path::{Path, PathBuf};

use bronca_encoder::{
    Checkpoint, Encoder, EncoderError, Extras, Fitted, Observer, Pretrained, Rows, Settings, fit,
};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const KINDS: [&str; 3] = ["bert", "roberta", "xlm-roberta"];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn pretrained(kind: &str) -> Pretrained {
    Pretrained::load(&fixture(kind)).unwrap()
}

pub fn quick_settings() -> Settings {
    let (learning_rate, head_learning_rate) = (5e-3, 2e-2);
    let (folds, epochs, batch_size) = (3, 4, 16);
    Settings { folds, epochs, batch_size, learning_rate, head_learning_rate, ..Settings::default() }
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn bits(numbers: &[f32]) -> Vec<u32> {
    numbers.iter().map(|number| number.to_bits()).collect()
}

pub struct Task {
    pub texts: Vec<String>,
    pub labels: Vec<bool>,
    pub extras: Extras,
}

impl Task {
    /// A text is aggressive when it holds one word.
    pub fn new(count: usize, seed: u64) -> Self {
        let filler = ["de", "la", "que", "el", "en", "mi", "no", "se", "me", "por", "con", "los"];
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let labels: Vec<_> = (0..count).map(|row| row % 3 == 0).collect();
        let text = |&label: &bool| {
            let length = random.random_range(2..9);
            let mut words: Vec<_> = filler.choose_multiple(&mut random, length).copied().collect();
            if label {
                words[random.random_range(0..length)] = "eres";
            }
            words.join(" ")
        };
        Self { texts: labels.iter().map(text).collect(), labels, extras: Extras::default() }
    }

    pub fn texts(&self) -> Vec<&str> {
        self.texts.iter().map(String::as_str).collect()
    }

    pub fn fit_with(
        &self,
        settings: &Settings,
        resume: Option<Checkpoint>,
        observer: &mut dyn Observer,
    ) -> Result<Fitted, EncoderError> {
        let groups: Vec<_> = (0..self.labels.len() as u32).collect();
        let Self { labels, extras, .. } = self;
        let rows = Rows { texts: &self.texts(), labels, groups: &groups, extras };
        fit(settings, &pretrained("bert"), rows, 3, resume, observer)
    }

    pub fn fit(&self, settings: &Settings) -> Result<Fitted, EncoderError> {
        self.fit_with(settings, None, &mut ())
    }
}

pub fn tuned() -> Encoder {
    Task::new(48, 0)
        .fit(&Settings { epochs: 1, max_layers: 1, ..quick_settings() })
        .unwrap()
        .encoder
}
