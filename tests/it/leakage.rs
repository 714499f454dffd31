//! Nothing that is fitted sees a test row.

use std::collections::HashMap;

use bronca_artifact::{Roles, Split};

use crate::scratch::{SVM, Scratch, rnn, sample};

fn roles(scratch: &Scratch) -> Roles {
    Roles::read(&scratch.artifact("corpus.parquet")).unwrap()
}

#[test]
fn other_test_rows_leave_the_model_as_it_was() {
    let scratch = Scratch::new();
    let posts = sample(400);
    let mined = format!(
        "{SVM} --set balance.method=smote --set featurize.weighting=entropy \
         --set 'featurize.families=[\"words:1\",\"insults:1-2\"]'"
    );
    for recipe in [mined, rnn()] {
        for (folder, tests) in [("first", &posts[200..300]), ("second", &posts[300..])] {
            scratch.write_posts("test.jsonl", tests);
            scratch.run("ingest posts.jsonl --test test.jsonl --out corpus.parquet");
            // Not even when they are handed over as unlabelled text.
            scratch.run_stages(&recipe, "--unlabelled ../test.jsonl", folder);
        }
        scratch.assert_same_model("first/model", "second/model");
    }
}

#[test]
fn a_post_and_its_retweet_are_never_on_both_sides() {
    let scratch = Scratch::new();
    let posts = sample(200);
    let retweets = posts.iter().map(|(text, label)| (format!("RT @ana: {text}"), *label));
    scratch.write_posts("twice.jsonl", &posts.iter().cloned().chain(retweets).collect::<Vec<_>>());
    scratch.run("ingest twice.jsonl --hold-out 0.2 --out corpus.parquet");
    let Roles { splits, labels, .. } = roles(&scratch);
    assert_eq!(splits[..200], splits[200..]);

    let mut counts = HashMap::new();
    for (label, split) in labels.of_head(0).1.into_iter().zip(&splits) {
        *counts.entry((label, *split == Split::Test)).or_insert(0.0) += 1.0;
    }
    for label in [false, true] {
        let share: f64 =
            counts[&(label, true)] / (counts[&(label, true)] + counts[&(label, false)]);
        assert!((share - 0.2).abs() < 0.02, "{share}");
    }
}

#[test]
fn training_rows_that_duplicate_the_test_file_are_left_out() {
    let scratch = Scratch::new();
    scratch.write_posts("test.jsonl", &sample(220)[190..]);
    scratch.run("ingest posts.jsonl --test test.jsonl --out corpus.parquet");
    let expected = [(Split::Train, 190), (Split::Excluded, 10), (Split::Test, 30)];
    assert_eq!(roles(&scratch).splits, expected.map(|(split, rows)| vec![split; rows]).concat());
}

#[test]
fn random_labels_score_at_chance() {
    let scratch = Scratch::new();
    let coin = |text: &str| bronca_artifact::checksum(text.as_bytes()).as_str() < "5";
    let posts: Vec<_> =
        sample(600).into_iter().map(|(text, _)| (text.clone(), coin(&text))).collect();
    scratch.write_posts("random.jsonl", &posts);
    scratch.run(&format!(
        "bronca evaluate random.jsonl {SVM} --recipe galileo-2020-cnn {} --folds 3 --out results \
         --set balance.method=smote --set featurize.weighting=entropy",
        crate::scratch::TINY_RNN
    ));
    let results = scratch.artifact("results/results.parquet");
    for auc in results.decode(|table| table.column::<f64>("auc")).unwrap() {
        // The standard error of a chance AUC on these rows is 0.026.
        assert!((auc - 0.5).abs() < 0.08, "{auc}");
    }
}
