//! Bad input gets one message that names the file and the remedy, and damages nothing.

use crate::scratch::{SVM, Scratch, TINY_RNN, encoder, rnn, sample};

#[test]
fn texts_and_labels_of_different_lengths() {
    let scratch = Scratch::new();
    scratch.run("ingest posts.jsonl --out corpus.parquet");
    scratch.write("texts.txt", "hola\n".repeat(17));
    scratch.write("labels.txt", "0\n".repeat(13));
    let before = scratch.listing("");
    scratch.refuses(
        "ingest texts.txt --labels labels.txt --out corpus.parquet",
        &["labels.txt", "17", "13"],
    );
    assert_eq!(scratch.listing(""), before);
}

#[test]
fn too_few_rows_of_a_class() {
    let scratch = Scratch::new();
    let with_aggressive = |count: usize| {
        let posts = sample(60).into_iter().enumerate().map(|(row, (text, _))| (text, row < count));
        scratch.write_posts("few.jsonl", &posts.collect::<Vec<_>>());
    };
    with_aggressive(0);
    scratch.refuses("bronca train few.jsonl --out model", &["few.jsonl", "aggressive", "0"]);
    with_aggressive(3);
    let smote = "bronca train few.jsonl --set balance.method=smote --out model";
    scratch.refuses(smote, &["few.jsonl", "aggressive", "3", "6"]);
    scratch
        .refuses("bronca evaluate few.jsonl --folds 10 --out results", &["aggressive", "3", "10"]);
    assert!(!scratch.path("model").exists());
}

#[test]
fn mistakes_in_a_recipe() {
    let scratch = Scratch::new();
    scratch.write("both.toml", "[train-svm]\n[train-rnn]\n");
    scratch.write("empty.toml", "[train-svm]\n[search.space]\n");
    for (options, expected) in [
        ("--recipe unam", &["unam", "unam-2019"][..]),
        ("--recipe both.toml", &["both", "[train-svm]"]),
        ("--recipe empty.toml", &["space"]),
        ("--set train-svm.cost=2", &["[train-svm]", "cost", "`c`"]),
        ("--set train-svm.c=high", &["[train-svm]", "high"]),
        ("--set train-rnn.epochs=2", &["no stage", "train-rnn"]),
        ("--set search.folds=2", &["does not search", "search.space"]),
        ("--set 'search.space.train-svm.cost=[1,2]'", &["cost"]),
    ] {
        scratch.refuses(&format!("bronca train posts.jsonl {options} --out model"), expected);
    }
}

#[test]
fn a_loss_that_stops_being_finite_names_the_step_and_leaves_no_model() {
    let scratch = Scratch::new();
    // Clipping and batch norm keep the loss finite at any rate, unless the vectors are huge too.
    scratch.write("huge.vec", "3 2\nuser 1e6 1e6\npinche -1e6 1e6\nhacer 1e6 -1e6\n");
    let too_fast = TINY_RNN.replace("learning_rate=0.01", "learning_rate=1e6");
    let cnn = format!("--recipe galileo-2020-cnn {too_fast}");
    let train = format!("bronca train posts.jsonl {cnn} --vectors huge.vec --out model");
    scratch.refuses(&train, &["step"]);
    assert_eq!(Vec::from_iter(scratch.listing("").into_keys()), ["huge.vec", "posts.jsonl"]);
}

#[test]
fn a_bad_line_of_vectors_is_named() {
    let scratch = Scratch::new();
    scratch.write("words.vec", "3 2\nuno 1 0\ndos 0 x\ntres 1 1\n");
    let train = format!("bronca train posts.jsonl {} --vectors words.vec --out model", rnn());
    scratch.refuses(&train, &["words.vec", "line 3"]);
}

#[test]
fn cuda_without_a_card_says_what_is_missing() {
    let scratch = Scratch::with_model(&rnn());
    scratch
        .refuses("CUDA_VISIBLE_DEVICES= bronca score model --text hola --device cuda", &["driver"]);
}

#[test]
fn wrong_and_stale_artifacts_are_refused_by_name() {
    let scratch = Scratch::new();
    scratch.run("ingest posts.jsonl --out corpus.parquet");
    scratch.run_stages(SVM, "", "old");
    scratch.run("ingest posts.jsonl --hold-out 0.5 --out corpus.parquet");
    scratch.run_stages(SVM, "", "new");

    let refuses = |stage: &str, expected: &[&str]| {
        scratch.refuses(&format!("{stage} {SVM} --out made"), expected)
    };
    refuses("normalize posts.jsonl", &["posts.jsonl", "ingest"]);
    refuses("featurize corpus.parquet", &["corpus.parquet", "normalized"]);
    refuses(
        "train-svm new/features.parquet --synthetic old/synthetic.parquet",
        &["old/synthetic.parquet"],
    );
    refuses("train-svm new/features.parquet --set balance.method=smote", &["--synthetic"]);
    scratch
        .write("new/features.vocabulary.parquet", scratch.read("old/features.vocabulary.parquet"));
    refuses("train-svm new/features.parquet", &["features.vocabulary.parquet"]);
}

#[test]
fn every_cut_edited_swapped_or_linked_file_of_a_model_is_refused_by_name() {
    for recipe in [SVM, &rnn(), &encoder()] {
        let scratch = Scratch::with_model(recipe);
        scratch.write_posts("other.jsonl", &sample(150));
        scratch.run(&format!(
            "bronca train other.jsonl {recipe} --set normalize.numbers=group --force --out other"
        ));
        // These are for people, and scoring does not open them.
        let is_read =
            |name: &&String| !["epochs", "folds", "card"].iter().any(|it| name.contains(it));
        for name in scratch.listing("model").keys().filter(is_read) {
            let file = format!("model/{name}");
            let whole = scratch.read(&file);
            let refuses = |named: &str| scratch.refuses("bronca score model posts.jsonl", &[named]);

            scratch.write(&file, &whole[..whole.len() / 2]);
            refuses(&file);
            let mut edited = whole.clone();
            edited[whole.len() - 100] ^= 1;
            scratch.write(&file, edited);
            refuses(&file);
            // Two models of one encoder share its tokenizer.
            if !name.contains("tokenizer") {
                scratch.write(&file, scratch.read(&format!("other/{name}")));
                refuses("another model");
            }

            scratch.write("outside", &whole);
            scratch.run(&format!("ln -sf ../outside {file}"));
            refuses(&file);
            scratch.run(&format!("mv outside {file}.back && mv {file}.back {file}"));
        }
        scratch.run("bronca score model posts.jsonl");
    }
}
