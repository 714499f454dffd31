mod families;
mod folds;
mod insults;
mod scoring;
mod storage;
mod weights;

use bronca_features::Weighting::{Contrast, Entropy, SublinearTfIdf, Tf, TfIdf};
use bronca_features::{FeatureError, Featurizer, Settings};
use bronca_table::{Counts, SparseRow};
use bronca_task::{Labels, Task};
use bronca_text::{Document, Normalizer};

fn normalizer() -> Normalizer {
    Normalizer::new(bronca_text::Settings { tag_roles: true, ..Default::default() }).unwrap()
}

fn settings(families: &[&str]) -> Settings {
    Settings {
        families: families.iter().map(|&name| name.to_owned()).collect(),
        spell_rare_terms: true,
        ..Default::default()
    }
}

fn borrowed(documents: &[Document]) -> Vec<&Document> {
    documents.iter().collect()
}

fn fit(settings: &Settings, texts: &[&str], labels: &[bool]) -> (Featurizer, Counts) {
    let posts = normalizer().normalize_all(texts);
    fit_posts(settings, &borrowed(&posts), &Labels::from_bools(labels)).unwrap()
}

/// No post duplicates another.
fn fit_posts(
    settings: &Settings,
    posts: &[&Document],
    labels: &Labels,
) -> Result<(Featurizer, Counts), FeatureError> {
    Featurizer::fit(settings, posts, labels, &Vec::from_iter(0..posts.len() as u32))
}

fn terms(featurizer: &Featurizer) -> Vec<&str> {
    featurizer.terms().map(|(_, term)| term.unwrap()).collect()
}

/// The given label, and two that only some posts have.
fn three_labels(first: &[bool]) -> Labels {
    let mut labels = Labels::new(&Task::labels(["a", "b", "c"]).unwrap());
    for (row, &first) in first.iter().enumerate() {
        let at_times = |every, holds| (row % every == 0).then(|| f32::from(row % holds == 0));
        labels.push(&[(row % 4 != 0).then(|| f32::from(first)), at_times(2, 3), at_times(3, 5)]);
    }
    labels
}

/// A row as sorted `(term, value)` pairs.
fn described<'a>(featurizer: &'a Featurizer, row: SparseRow) -> Vec<(&'a str, f32)> {
    let spellings = terms(featurizer);
    let describe = |(column, value)| (spellings[column as usize], value);
    let mut terms: Vec<_> = row.iter().map(describe).collect();
    terms.sort_by(|a, b| a.0.cmp(b.0));
    terms
}

/// The texts and labels of the first posts of the built-in sample.
fn sample(posts: usize) -> (Vec<&'static str>, Vec<bool>) {
    let rows = include_str!("../../../../../sample/posts.tsv").lines().skip(1).take(posts);
    let fields = rows.map(|row| row.split('\t').collect::<Vec<_>>());
    fields.map(|fields| (fields[1], fields[2] == "1")).unzip()
}

/// Every family under every weighting, with and without filters and scaling by family.
fn varied_settings() -> Vec<Settings> {
    let all = settings(&[
        "words:1",
        "pairs:0-2",
        "triples:1",
        "characters:3",
        "word-characters:2-4",
        "insults:1-2",
        "stop-words:2",
        "punctuation:1-2",
        "roles:1-2",
        "insult-context:0-3",
        "insult-company:1-2",
    ]);
    let mut varied = Vec::new();
    for weighting in [Tf, TfIdf, Entropy, SublinearTfIdf, Contrast] {
        let plain = Settings { weighting, mine_min_posts: 0, ..all.clone() };
        varied.push(Settings { scale_by_family: true, ..plain.clone() });
        varied.push(Settings { drop_rare: 1.0, drop_common: 1.0, ..plain.clone() });
        varied.push(plain);
    }
    varied
}

#[track_caller]
fn assert_close(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 2e-5 * expected.abs().max(1.0), "{found} != {expected}");
}
