//! The plain computation, with nothing shared, which every trial's score must equal.

use bronca_metrics::Confusion;
use bronca_primer::ExtraPosts;
use bronca_split::Fold;
use bronca_svm::Sections;
use bronca_task::{Labels, Unobserved};
use bronca_text::Normalizer;
use toml::{Table, Value};

use crate::{SEED, SMALL_SEARCH, search, section, with_posts};

/// Each row's prediction by a model trained from scratch on the rest of its fold.
pub fn out_of_fold(recipe: &Table, texts: &[&str], labels: &[bool], folds: &[Fold]) -> Vec<bool> {
    let sections = Sections {
        normalize: section(recipe, "normalize"),
        featurize: section(recipe, "featurize"),
        balance: section(recipe, "balance"),
        train: section(recipe, "train-svm"),
    };
    let normalizer = Normalizer::new(sections.normalize.clone()).unwrap();
    let documents = normalizer.normalize_all(texts);
    let (labels, groups) = (Labels::from_bools(labels), bronca_split::groups(texts));
    let taught = &ExtraPosts::none(labels.task());
    let mut predicted = vec![false; texts.len()];
    for Fold { train, test } in folds {
        let posts = |rows: &[usize]| rows.iter().map(|&row| &documents[row]).collect::<Vec<_>>();
        let groups = Vec::from_iter(train.iter().map(|&row| groups[row]));
        let rows = (&posts(train)[..], &labels.select(train), &groups[..]);
        let (classifier, calibration) =
            sections.fit(&normalizer, rows, taught, SEED, &Unobserved).unwrap();
        let verdicts = calibration.scores(&classifier.margins(&posts(test))).verdicts;
        test.iter().zip(verdicts).for_each(|(&row, verdict)| predicted[row] = verdict);
    }
    predicted
}

fn plain_score(recipe: &Table) -> f64 {
    with_posts(|posts| {
        let folds = bronca_split::folds(posts.labels, posts.groups, 3, SEED).unwrap();
        let (_, labels) = posts.labels.of_head(0);
        Confusion::of(&labels, &out_of_fold(recipe, posts.texts, &labels, &folds)).f1()
    })
}

/// The recipe that a row of the log describes.
fn recipe_of(keys: &[String], values: &[Value]) -> Table {
    let mut lines = Vec::new();
    let mut families = Vec::new();
    for (key, value) in keys.iter().zip(values) {
        match value.as_array() {
            Some(listed) => families.extend(listed.iter().cloned()),
            None => lines.push(format!("{key} = {value}")),
        }
    }
    lines.extend(
        (!families.is_empty()).then(|| format!("featurize.families = {}", Value::from(families))),
    );
    lines.join("\n").parse().unwrap()
}

fn check_every_trial(recipe: &str) {
    let outcome = search(recipe);
    for trial in outcome.log.trials() {
        let expected = plain_score(&recipe_of(outcome.log.keys(), &trial.values));
        assert_eq!(trial.score, Ok(expected), "{:?}", trial.values);
    }
    assert_eq!(outcome.score, plain_score(&outcome.recipe));
}

#[test]
fn shared_counts_give_the_plain_scores() {
    check_every_trial(SMALL_SEARCH);
}

#[test]
fn balancing_thresholds_and_limits_give_the_plain_scores() {
    check_every_trial(
        "search.folds = 3\n[search.space]\nbalance.method = ['none', 'smote']\n\
         train-svm.threshold = ['boundary', 'best-f1']\nfeaturize.max_terms = [0, 500]",
    );
}

#[test]
fn built_in_posts_give_the_plain_scores() {
    check_every_trial(
        "search.folds = 3\n[search.space]\ntrain-svm.primer = [0.0, 1.0]\n\
         train-svm.counterexamples = [0.0, 1.0]",
    );
}
