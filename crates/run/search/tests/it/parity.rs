//! Against the fixtures of scripts/fixtures/microtc_parity.py.

use bronca_features::{Featurizer, Settings};
use bronca_search::from_microtc;
use bronca_split::Fold;
use bronca_task::Labels;
use bronca_text::Normalizer;
use serde::Deserialize;
use serde_json::Value;
use toml::Table;

use crate::plain::out_of_fold;
use crate::{POSTS, Post, columns, json, section};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fixture {
    settings: Value,
    texts: Vec<String>,
    posts: Vec<Post>,
    fitted: usize,
    signatures: Vec<f32>,
    predicted: String,
    cases: Vec<Fixture>,
}

impl Fixture {
    fn recipe(&self) -> Table {
        from_microtc(&self.settings.to_string()).unwrap()
    }

    fn check_weights(&self, recipe: &Table, texts: &[&str], labels: &[bool], fitted: usize) {
        let documents = Normalizer::new(section(recipe, "normalize")).unwrap().normalize_all(texts);
        let posts = Vec::from_iter(&documents);
        let settings = Settings { spell_rare_terms: true, ..section(recipe, "featurize") };
        let (labels, groups) = (Labels::from_bools(&labels[..fitted]), vec![0; fitted]);
        let (featurizer, _) =
            Featurizer::fit(&settings, &posts[..fitted], &labels, &groups).unwrap();
        let terms = Vec::from_iter(featurizer.terms().filter_map(|(_, term)| term));
        let features = featurizer.weigh(&featurizer.count(&posts));
        assert!(self.signatures.len() > fitted);
        for ((row, expected), text) in features.iter().zip(&self.signatures).zip(texts) {
            let hashed = |(column, value)| value * hash(terms[column as usize]);
            let found: f32 = row.iter().map(hashed).sum();
            let close = (found - expected).abs() <= 1e-5 * expected.max(1.0);
            assert!(close, "{found} != {expected} for {text:?} under {}", self.settings);
        }
    }

    fn check_predictions(&self, recipe: &Table, texts: &[&str], labels: &[bool]) {
        let fold = |fold| {
            let (test, train) = (0..texts.len()).partition(|row| row % 5 == fold);
            Fold { train, test }
        };
        let predicted = out_of_fold(recipe, texts, labels, &[0, 1, 2, 3, 4].map(fold));
        let pairs = predicted.iter().zip(self.predicted.chars());
        let equal = pairs.filter(|&(&ours, theirs)| ours == (theirs == '1')).count();
        println!("{equal} of {} equal under {}", texts.len(), self.settings);
        assert!(100 * equal >= 99 * texts.len());
    }
}

fn hash(term: &str) -> f32 {
    1.0 + term.bytes().fold(0, |digest, byte| (digest * 31 + u32::from(byte)) % 1009) as f32
        / 1009.0
}

#[test]
fn text_options_agree_with_microtc() {
    let fixture: Fixture = json(include_str!("../fixtures/texts.json"));
    for case in &fixture.cases {
        let normalizer = Normalizer::new(section(&case.recipe(), "normalize")).unwrap();
        let documents = normalizer.normalize_all(&fixture.texts);
        let texts: Vec<_> = documents.iter().map(|document| document.text()).collect();
        assert_eq!(texts, case.texts, "{}", case.settings);
    }
}

#[test]
fn terms_and_weights_agree_with_microtc() {
    let fixture: Fixture = json(include_str!("../fixtures/weights.json"));
    let (texts, labels) = columns(&fixture.posts);
    for case in &fixture.cases {
        case.check_weights(&case.recipe(), &texts, &labels, fixture.fitted);
    }
}

#[test]
fn predictions_agree_with_microtc() {
    let (texts, labels) = columns(&POSTS);
    for case in json::<Vec<Fixture>>(include_str!("../fixtures/predictions.json")) {
        case.check_predictions(&case.recipe(), &texts, &labels);
    }
}

#[test]
fn weights_and_predictions_agree_with_scikit_learn() {
    let fixture: Fixture = json(include_str!("../fixtures/scikit-learn.json"));
    let recipe = toml::toml! {
        featurize = { scale_by_family = true, drop_rare = 1 }
        train-svm = { class_weight = "balanced" }
    };
    let (texts, labels) = columns(&POSTS);
    let plain_words = |text: &&str| {
        let is_letter = |letter: char| letter.is_ascii_lowercase() || "áéíóúüñ".contains(letter);
        text.to_lowercase().replace(|character| !is_letter(character), " ")
    };
    let texts: Vec<String> = texts.iter().map(plain_words).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    fixture.check_weights(&recipe, &texts, &labels, fixture.fitted);
    fixture.check_predictions(&recipe, &texts, &labels);
}
