use std::collections::BTreeSet;
use std::sync::Mutex;

use bronca_task::{Failure, Observer, Unobserved};
use bronca_vectors::{Settings, TrainError, WordVectors};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::keys;

const TOPICS: usize = 8;

/// Made-up words whose spelling says nothing of their topic, in sentences of one topic each.
struct Topics {
    words: Vec<Vec<String>>,
}

impl Topics {
    /// Enough words for the vocabulary to be trained in several parts.
    fn new() -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut word = || (0..8).map(|_| random.random_range('a'..='z')).collect();
        Self { words: (0..TOPICS).map(|_| (0..140).map(|_| word()).collect()).collect() }
    }

    fn sentences(&self) -> Vec<Vec<&str>> {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        let sentences = self.words.iter().cycle().take(3000).map(|topic| {
            (0..8).map(|_| topic[random.random_range(0..topic.len())].as_str()).collect()
        });
        sentences.collect()
    }

    /// The share of words that, once respelled, lie nearest to their own topic's first word.
    fn share_placed(&self, vectors: &WordVectors, respell: impl Fn(&str) -> String) -> f64 {
        let anchors: Vec<_> = self.words.iter().map(|topic| vectors.vector(&topic[0])).collect();
        let mut placed = Vec::new();
        for (topic, words) in self.words.iter().enumerate() {
            for word in &words[1..] {
                let vector = vectors.vector(&respell(word));
                let own = cosine(&vector, &anchors[topic]);
                let beaten = anchors.iter().filter(|anchor| cosine(&vector, anchor) < own);
                placed.push(beaten.count() == TOPICS - 1);
            }
        }
        placed.iter().filter(|&&placed| placed).count() as f64 / placed.len() as f64
    }
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn quick() -> Settings {
    Settings { dimensions: 20, epochs: 5, sampling: 1.0, ..Settings::default() }
}

/// Eight topics fill seven dimensions; whitening would raise the noise in the others to match.
fn unwhitened() -> Settings {
    Settings { scale: 0.0, ..quick() }
}

fn train(settings: &Settings, sentences: &[Vec<&str>]) -> Result<WordVectors, TrainError> {
    train_apart(settings, sentences, 7, &Unobserved)
}

/// Each sentence is a group of its own.
fn train_apart(
    settings: &Settings,
    sentences: &[Vec<&str>],
    seed: u64,
    observer: &dyn Observer,
) -> Result<WordVectors, TrainError> {
    let groups = Vec::from_iter(0..sentences.len() as u32);
    bronca_vectors::train(settings, sentences, &groups, seed, observer)
}

#[test]
fn words_and_their_misspellings_gather_by_topic() {
    let topics = Topics::new();
    let vectors = train(&unwhitened(), &topics.sentences()).unwrap();
    // Chance is one in eight.
    assert!(topics.share_placed(&vectors, str::to_owned) > 0.95);
    assert!(topics.share_placed(&vectors, |word| format!("{word}s")) > 0.9);
}

#[test]
fn without_subwords_an_unknown_word_is_zeros() {
    let topics = Topics::new();
    let vectors = train(&Settings { max_subword: 0, ..unwhitened() }, &topics.sentences()).unwrap();
    assert!(topics.share_placed(&vectors, str::to_owned) > 0.95);
    assert_eq!(vectors.rows().len(), topics.words.concat().len());
    assert_eq!(vectors.vector("desconocida"), [0.0; 20]);
}

#[test]
fn the_seed_alone_decides_the_vectors() {
    let topics = Topics::new();
    let sentences = topics.sentences();
    let with = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| train_apart(&quick(), &sentences, seed, &Unobserved).unwrap())
    };
    let alone = with(1, 1);
    assert!(alone == with(2, 1));
    assert!(alone == with(8, 1));
    assert!(alone != with(1, 2));
}

#[test]
fn running_text_is_centred_uncorrelated_and_scaled() {
    let topics = Topics::new();
    let sentences = topics.sentences();
    // Few enough dimensions for the topics to fill them all.
    let vectors = train(&Settings { dimensions: 5, scale: 0.5, ..quick() }, &sentences).unwrap();
    let text: Vec<_> = sentences.concat().into_iter().map(|word| vectors.vector(word)).collect();
    let mean = |term: &dyn Fn(&[f32]) -> f32| {
        text.iter().map(|vector| f64::from(term(vector))).sum::<f64>() / text.len() as f64
    };
    for first in 0..5 {
        assert!(mean(&|vector| vector[first]).abs() < 1e-3);
        for second in 0..5 {
            let expected = if first == second { 0.5 * 0.5 } else { 0.0 };
            let covariance = mean(&|vector| vector[first] * vector[second]);
            assert!((covariance - expected).abs() < 0.02, "{first}, {second}: {covariance}");
        }
    }
}

#[test]
fn only_frequent_words_and_their_buckets_are_stored() {
    let long = "z".repeat(1000);
    let sentences = [
        vec!["sol", "mar", &long, " 5", ""],
        vec!["sol", "río", "mar", &long, " 5"],
        vec!["mar", "sol"],
    ];
    let vectors = train(&Settings { min_count: 2, ..quick() }, &sentences).unwrap();
    let subwords = vectors.layout().subwords.unwrap();
    let buckets = [subwords.buckets_of("sol"), subwords.buckets_of("mar")].concat();
    let mut expected: BTreeSet<_> = buckets.iter().map(|bucket| format!(" {bucket}")).collect();
    expected.extend(["sol".to_owned(), "mar".to_owned()]);
    assert_eq!(keys(&vectors), Vec::from_iter(expected));
}

/// Cancels once it has so many reports.
struct Patience(usize, Mutex<Vec<(u64, Option<u64>)>>);

impl Observer for Patience {
    fn progress(&self, _: &str, done: u64, total: Option<u64>) -> Result<(), Failure> {
        let mut reports = self.1.lock().unwrap();
        reports.push((done, total));
        if reports.len() < self.0 { Ok(()) } else { Err("cancelled".into()) }
    }
}

#[test]
fn progress_counts_up_to_its_total_unless_cancelled() {
    let heard = |patience| {
        let observer = Patience(patience, Mutex::default());
        let outcome = train_apart(&quick(), &Topics::new().sentences(), 0, &observer);
        (outcome.err().map(|error| error.to_string()), observer.1.into_inner().unwrap())
    };
    let (error, reports) = heard(usize::MAX);
    let total = reports.len() as u64;
    assert!(error.is_none() && total >= 5);
    assert_eq!(reports, (1..=total).map(|done| (done, Some(total))).collect::<Vec<_>>());
    assert_eq!(heard(2), (Some("cancelled".into()), reports[..2].to_vec()));
}

#[test]
fn odd_corpora_give_usable_vectors() {
    let laughs: Vec<_> = (2..40).map(|length| "ja".repeat(length)).collect();
    let laughter: Vec<_> = laughs.iter().map(String::as_str).cycle().take(5000).collect();
    for sentences in [
        vec![vec!["sol"], vec![], vec!["sol"]],
        vec![vec!["sol"; 5000]],
        vec![vec!["sol", "mar"]; 2000],
        vec![laughter],
    ] {
        for settings in [quick(), Settings::default()] {
            let vectors = train(&settings, &sentences).unwrap();
            assert!(vectors.rows().flat_map(|(_, values)| values).all(|value| value.abs() < 1e3));
        }
    }
}

#[test]
fn a_corpus_without_words_is_refused() {
    assert!(matches!(train(&quick(), &[]), Err(TrainError::NoWords)));
    assert!(matches!(train(&quick(), &[vec![], vec![""]]), Err(TrainError::NoWords)));
    let error = train(&Settings { min_count: 3, ..quick() }, &[vec!["sol", "sol"]]);
    assert!(matches!(error, Err(TrainError::OnlyRareWords { min_count: 3 })));
}

#[test]
fn a_divergent_learning_rate_names_its_step() {
    let settings = Settings { learning_rate: 1000.0, ..quick() };
    let error = train(&settings, &Topics::new().sentences()).unwrap_err().to_string();
    assert!(error.contains("at step 1 of") && error.contains("learning_rate from 1000"), "{error}");
}

#[test]
fn a_setting_out_of_range_is_named() {
    for (name, settings) in [
        ("dimensions", Settings { dimensions: 0, ..quick() }),
        ("epochs", Settings { epochs: 0, ..quick() }),
        ("learning_rate", Settings { learning_rate: f64::NAN, ..quick() }),
        ("window", Settings { window: 0, ..quick() }),
        ("negatives", Settings { negatives: 1000, ..quick() }),
        ("min_count", Settings { min_count: 0, ..quick() }),
        ("sampling", Settings { sampling: 0.0, ..quick() }),
        ("min_subword", Settings { min_subword: 9, ..quick() }),
        ("max_subword", Settings { max_subword: 200, ..quick() }),
        ("buckets", Settings { buckets: 0, ..quick() }),
        ("scale", Settings { scale: -1.0, ..quick() }),
    ] {
        let error = train(&settings, &[vec!["sol", "sol"]]).unwrap_err();
        assert!(matches!(error, TrainError::Setting { key, .. } if key == name), "{error}");
    }
}
