//! The same rows, recipe and seed give the same model, whichever way it is trained.

use crate::scratch::{SHORT_SEARCH, SVM, Scratch, TINY_RNN, encoder, rnn, sample};

#[test]
fn the_stages_and_bronca_train_give_one_model() {
    let scratch = Scratch::new();
    scratch.write_posts("more.jsonl", &sample(300)[200..]);
    scratch.run("ingest posts.jsonl --out corpus.parquet");
    let smote = format!("{SVM} --set balance.method=smote --set featurize.weighting=entropy");
    let cnn = format!("--recipe galileo-2020-cnn {TINY_RNN}");
    for recipe in [SVM, &smote, &rnn(), &cnn] {
        scratch.run_stages(recipe, "--unlabelled ../more.jsonl", "stages");
        scratch.run(&format!(
            "bronca train posts.jsonl {recipe} --unlabelled more.jsonl --force --out whole"
        ));
        scratch.assert_same_model("stages/model", "whole");
    }
}

#[test]
fn one_seed_gives_the_same_bytes_on_1_and_8_threads_and_another_seed_does_not() {
    let scratch = Scratch::new();
    for recipe in ["", SVM, &rnn(), &encoder(), &format!("--recipe unam-2019 {SHORT_SEARCH}")] {
        let train = |options: &str| {
            scratch
                .run(&format!("bronca train posts.jsonl {recipe} {options} --force --out model"));
            scratch.listing("model")
        };
        let one_thread = train("--seed 7 --threads 1");
        assert_eq!(one_thread, train("--seed 7 --threads 8"), "{recipe}");
        assert_ne!(one_thread["calibration.parquet"], train("--seed 8")["calibration.parquet"]);
    }
}

#[test]
fn the_winner_of_a_search_is_a_recipe_that_trains_the_same_model() {
    let scratch = Scratch::with_model(&format!("--recipe unam-2019 {SHORT_SEARCH}"));
    scratch.run("bronca train posts.jsonl --recipe model/recipe.toml --force --out again");
    scratch.assert_same_model("model", "again");

    scratch.run(&format!("search posts.jsonl --recipe unam-2019 {SHORT_SEARCH} --out search"));
    assert_eq!(scratch.text("search/recipe.toml"), scratch.text("model/recipe.toml"));
    let scores =
        scratch.artifact("search/trials.parquet").decode(|log| log.column::<Option<f64>>("score"));
    assert!(scores.unwrap().len() >= 3);
}

#[test]
fn a_model_carries_every_given_vector() {
    let scratch = Scratch::new();
    scratch.write("words.vec", "3 2\nidiota 1 0\ndragón 0 -1\nno\u{a0}hay 0.5 0.5\n");
    scratch.run(&format!(
        "bronca train posts.jsonl {} --vectors words.vec --force --out model",
        rnn()
    ));
    std::fs::remove_file(scratch.path("words.vec")).unwrap();
    // The corpus has none of these words, and the recipe strips the accent.
    let scores = scratch.probabilities("model", &["dragón", "ornitorrinco", "escarabajo"]);
    assert_ne!(scores[0], scores[1]);
    assert_eq!(scores[1], scores[2]);
}
