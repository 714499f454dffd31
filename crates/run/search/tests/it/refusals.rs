use bronca_search::Search;

use crate::{resume, search, small_search_with};

#[test]
fn a_recipe_may_not_search() {
    for recipe in ["", &small_search_with("enabled = false")] {
        assert!(Search::new(&recipe.parse().unwrap()).unwrap().is_none());
    }
}

#[test]
fn messages_say_what_to_change() {
    let cases = [
        ("", "nothing to choose"),
        ("samples = 3", "samples"),
        ("sample = 0", "search.sample is 0"),
        ("seconds = -1", "search.seconds is -1"),
        ("space.train-rnn.epochs = [1]", "one of normalize, featurize"),
        ("space.normalize.lower = [true]", "search.space.normalize.lower"),
        ("space.normalize.emoji = ['keep', 'hide']", "hide"),
        ("space.train-svm.c = []", "list at least one"),
        ("space.train-svm.c = 2", "such as [2]"),
        ("space.train-svm.c = [1, -1]", "train-svm.c is -1"),
        ("space.featurize.families.subsets_of = ['wordz:1']", "wordz"),
        ("added_families = ['words']", "search.added_families"),
        ("folds = 150\nspace.train-svm.c = [1]", "lower search.folds"),
        ("space.featurize.drop_rare = [1e6]", "no term is left"),
    ];
    for (lines, expected) in cases {
        let error = resume(&format!("[search]\n{lines}"), None).unwrap_err().to_string();
        assert!(error.contains(expected) && !error.contains('\n'), "{lines}: {error}");
    }
}

#[test]
fn a_failed_trial_is_logged_and_the_search_goes_on() {
    let outcome = search("search.space.featurize.drop_rare = [1e6, 0, 2e6]");
    let failures = outcome.log.trials().iter().filter_map(|trial| trial.score.as_ref().err());
    assert_eq!(failures.filter(|reason| reason.contains("no term is left")).count(), 2);
    assert_eq!(outcome.recipe["featurize"]["drop_rare"], 0.0.into());
}
