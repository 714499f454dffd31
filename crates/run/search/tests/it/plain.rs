//! The plain computation, with nothing shared, which every trial's score must equal.

use bronca_features::Featurizer;
use bronca_metrics::Confusion;
use bronca_split::Fold;
use bronca_text::Normalizer;
use toml::{Table, Value};

use crate::{SEED, SMALL_SEARCH, search, section, with_corpus};

/// Each row's prediction by a model trained from scratch on the rest of its fold.
pub fn out_of_fold(recipe: &Table, texts: &[&str], labels: &[bool], folds: &[Fold]) -> Vec<bool> {
    let normalizer = Normalizer::new(section(recipe, "normalize")).unwrap();
    let documents = normalizer.normalize_all(texts);
    let groups = bronca_split::groups(texts);
    let mut predicted = vec![false; texts.len()];
    for Fold { train, test } in folds {
        let posts = |rows: &[usize]| rows.iter().map(|&row| &documents[row]).collect::<Vec<_>>();
        let (labels, groups): (Vec<_>, Vec<_>) =
            train.iter().map(|&r| (labels[r], groups[r])).unzip();
        let (featurizer, mut counts) =
            Featurizer::fit(&section(recipe, "featurize"), &posts(train), &labels).unwrap();
        let (balance, svm) = (section(recipe, "balance"), section(recipe, "train-svm"));
        let added = bronca_resample::sparse(&balance, &featurizer.weigh(&counts), &labels, SEED);
        let extra = bronca_primer::add_rows(&svm, &normalizer, &featurizer, &mut counts);
        let weighed_for = |rows: &[usize]| featurizer.reweigh(&counts, &labels, rows);
        let (svm, calibration) =
            bronca_svm::fit(&svm, &weighed_for, &labels, &groups, &added.unwrap(), &extra, SEED)
                .unwrap();
        let features = featurizer.weigh(&featurizer.count(&posts(test)));
        for (&row, features) in test.iter().zip(features.iter()) {
            predicted[row] =
                calibration.probability(svm.margin(features)) >= calibration.threshold();
        }
    }
    predicted
}

fn plain_score(recipe: &Table) -> f64 {
    with_corpus(|corpus| {
        let folds = bronca_split::folds(corpus.labels, corpus.groups, 3, SEED).unwrap();
        let predicted = out_of_fold(recipe, corpus.texts, corpus.labels, &folds);
        Confusion::of(corpus.labels, &predicted).f1()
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
