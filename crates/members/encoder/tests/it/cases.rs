//! The tiny encoders of scripts/fixtures/encoder.py, and a task that they can learn.

use std::path::{Path, PathBuf};

use bronca_encoder::{
    BuiltInPosts, Encoder, EncoderError, EncoderScorer, FineTuned, Pretrained, Settings, fine_tune,
};
use bronca_primer::ExtraPosts;
use bronca_task::{LabelledPosts, Labels, Margins, Observer, Task, Unobserved};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

pub const KINDS: [&str; 3] = ["bert", "roberta", "xlm-roberta"];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn copy_of(kind: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        std::fs::copy(fixture(kind).join(file), folder.path().join(file)).unwrap();
    }
    folder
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

pub fn bits(numbers: &Margins) -> Vec<u32> {
    numbers.iter().map(|number| number.to_bits()).collect()
}

pub fn margins(encoder: &Encoder, texts: &[&str]) -> Margins {
    EncoderScorer::new(encoder).unwrap().margins(texts).unwrap()
}

pub struct Exercise {
    pub texts: Vec<String>,
    pub labels: Labels,
    pub groups: Vec<u32>,
    pub built_in: BuiltInPosts,
}

impl Exercise {
    /// A text is aggressive when it holds one word.
    pub fn new(count: usize, seed: u64) -> Self {
        let labels: Vec<_> = (0..count).map(|row| row % 3 == 0).collect();
        Self::with_cues(Labels::from_bools(&labels), &["eres"], seed)
    }

    /// A text holds the cue of each head that holds of it, among words that mean nothing.
    pub fn with_cues(labels: Labels, cues: &[&str], seed: u64) -> Self {
        let filler = ["de", "la", "que", "el", "en", "mi", "no", "se", "me", "por", "con", "los"];
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let text = |row| {
            let length = random.random_range(2..9);
            let mut words: Vec<_> = filler.choose_multiple(&mut random, length).copied().collect();
            for head in (0..cues.len()).filter(|&head| labels.holds(row, head) == Some(true)) {
                words.insert(random.random_range(0..length), cues[head]);
            }
            words.join(" ")
        };
        let (texts, none) =
            ((0..labels.len()).map(text).collect(), ExtraPosts::none(labels.task()));
        let built_in = BuiltInPosts { primer: none.clone(), counterexamples: none };
        Self { texts, groups: (0..labels.len() as u32).collect(), labels, built_in }
    }

    pub fn texts(&self) -> Vec<&str> {
        self.texts.iter().map(String::as_str).collect()
    }

    pub fn task(&self) -> &Task {
        self.labels.task()
    }

    pub fn fit_with(
        &self,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<FineTuned, EncoderError> {
        let Self { labels, groups, built_in, .. } = self;
        let posts = LabelledPosts { texts: &self.texts(), labels, groups };
        fine_tune(settings, &pretrained("bert"), posts, built_in, 3, observer)
    }

    pub fn fit(&self, settings: &Settings) -> Result<FineTuned, EncoderError> {
        self.fit_with(settings, &Unobserved)
    }
}

pub fn tuned() -> Encoder {
    let settings = Settings { epochs: 1, max_layers: 1, ..quick_settings() };
    Exercise::new(48, 0).fit(&settings).unwrap().encoder
}
