//! `evaluate` and `summarize` report on what was really trained and scored, for any task.

use bronca_table::Table;
use serde_json::{Value, json};

use crate::scratch::{SHORT_SEARCH, SVM, Scratch, rnn, sample};

fn table(scratch: &Scratch, name: &str) -> Table {
    scratch.artifact(name).decode(|table| Ok(table.clone())).unwrap()
}

/// Writes `tasks.jsonl`, with the columns that `columns` gives each row's number, text and label.
fn write_rows(scratch: &Scratch, columns: impl Fn(usize, &str, bool) -> Value) {
    let line = |(row, (text, label)): (usize, (String, bool))| {
        let mut object = columns(row, &text, label);
        object["text"] = text.into();
        format!("{object}\n")
    };
    scratch.write("tasks.jsonl", String::from_iter(sample(300).into_iter().enumerate().map(line)));
}

fn f1(pairs: impl Iterator<Item = (bool, bool)> + Clone) -> f64 {
    let hits = pairs.clone().filter(|&(label, verdict)| label && verdict).count() as f64;
    let mistakes = pairs.filter(|(label, verdict)| label != verdict).count() as f64;
    2.0 * hits / (2.0 * hits + mistakes)
}

fn assert_macro_f1(scratch: &Scratch, f1s: &[f64]) {
    let reported = table(scratch, "out/results.parquet").column::<f64>("macro_f1").unwrap()[0];
    assert!((reported - f1s.iter().sum::<f64>() / f1s.len() as f64).abs() < 1e-9);
}

/// Leaves a model and its scores of the test rows in `folder`, as `make all` would.
fn train_and_score(scratch: &Scratch, recipe: &str, folder: &str) {
    scratch.run_stages(recipe, "", folder);
    scratch.run(&score(folder, folder));
}

fn score(model: &str, folder: &str) -> String {
    format!("score {model}/model corpus.parquet --split test --out {folder}/scores.parquet")
}

#[test]
fn several_labels_are_measured_where_they_are_given_and_only_aggression_is_probed() {
    let scratch = Scratch::new();
    for (first, is_probed) in [("aggressive", true), ("rude", false)] {
        write_rows(&scratch, |row, text, label| {
            let asks = (row % 3 > 0).then(|| u8::from(text.contains(" que ")));
            json!({first: u8::from(label), "que": asks})
        });
        let flags = format!("--label-column {first},que {SVM} --folds 2 --out out");
        let shown = scratch.run(&format!("bronca evaluate tasks.jsonl {flags}"));
        assert_eq!(shown.contains("false alarms: women"), is_probed);
        for shown in [shown, scratch.text("out/report.html")] {
            assert!(shown.contains("tasks.jsonl") && !shown.contains("MEX-A3T"));
        }

        let predictions = table(&scratch, "out/predictions.parquet");
        let f1_of = |head: &str| {
            let labels = predictions.column::<Option<i8>>(&format!("label_{head}")).unwrap();
            let rows = labels.into_iter().zip(predictions.column::<bool>(head).unwrap());
            f1(rows.filter_map(|(label, verdict)| Some((label? == 1, verdict))))
        };
        assert_eq!(predictions.rows(), 300);
        assert_macro_f1(&scratch, &[first, "que"].map(f1_of));
    }
}

#[test]
fn the_macro_f1_of_classes_follows_from_the_predictions() {
    let scratch = Scratch::new();
    write_rows(&scratch, |_, text, label| {
        let calm = if text.contains(" que ") { "low" } else { "none" };
        json!({"label": if label { "high" } else { calm }})
    });
    scratch.run(&format!("bronca evaluate tasks.jsonl --classes {SVM} --folds 2 --out out"));
    let predictions = table(&scratch, "out/predictions.parquet");
    let [labels, classes] = ["label", "class"].map(|it| predictions.column::<String>(it).unwrap());
    let f1_of = |name| f1(labels.iter().zip(&classes).map(|(a, b)| (a == name, b == name)));
    assert_macro_f1(&scratch, &["none", "low", "high"].map(f1_of));
}

#[test]
fn a_corpus_is_tested_on_its_own_test_rows_and_folds_leave_them_out() {
    let scratch = Scratch::new();
    let split = |row| if row < 60 { "test" } else { "train" };
    write_rows(&scratch, |row, _, label| json!({"label": u8::from(label), "split": split(row)}));
    scratch.write_posts("train.jsonl", &sample(300)[60..]);
    scratch.write_posts("test.jsonl", &sample(60));
    let probabilities = |arguments: &str| {
        scratch.run(&format!("bronca evaluate {arguments} {SVM} --out out"));
        table(&scratch, "out/predictions.parquet").column::<f64>("probability").unwrap()
    };
    assert_eq!(probabilities("tasks.jsonl"), probabilities("train.jsonl --test test.jsonl"));
    assert_eq!(probabilities("tasks.jsonl --folds 2"), probabilities("train.jsonl --folds 2"));
}

#[test]
fn the_page_gives_the_searchs_winners_and_not_the_unsearched_value() {
    let scratch = Scratch::new();
    let recipe = "[featurize]\n[train-svm]\nc = 0.777\n[search.space.train-svm]\nc = [0.25, 0.5]\n";
    scratch.write("tuned.toml", recipe);
    let evaluate = "bronca evaluate posts.jsonl --folds 2 --out out";
    assert!(!scratch.run(&format!("{evaluate} --recipe tuned.toml")).contains("time budget"));
    let page = scratch.text("out/report.html");
    let winners = page.lines().find(|line| line.contains("<code>train-svm.c</code>")).unwrap();
    assert_eq!(winners.matches("<td>0.25<").count() + winners.matches("<td>0.5<").count(), 2);
    assert!(!page.contains("c = 0.777"));

    let hurried = format!("--recipe unam-2019 {SHORT_SEARCH} --set search.seconds=1e-9");
    assert!(scratch.run(&format!("{evaluate} {hurried}")).contains("time budget"));
}

#[test]
fn summarize_refuses_scores_that_the_model_beside_them_did_not_give() {
    let scratch = Scratch::new();
    scratch.run("ingest posts.jsonl --hold-out 0.3 --out corpus.parquet");
    train_and_score(&scratch, SVM, "svm");
    train_and_score(&scratch, &format!("{SVM} --set train-svm.c=0.5"), "other");
    train_and_score(&scratch, &rnn(), "rnn");
    let summarize = "summarize corpus.parquet svm rnn --out out";
    assert!(scratch.run(summarize).contains("posts.jsonl"));

    for (spoil, folder, cause) in [
        (score("other", "svm"), "svm", "probabilities"),
        (score("svm", "svm") + " --threshold 0.001", "svm", "verdicts"),
        (score("svm", "rnn"), "rnn", "probabilities"),
    ] {
        scratch.run(&spoil);
        scratch.refuses(summarize, &[&format!("did not come from {folder}/model"), cause]);
        scratch.run(&score(folder, folder));
    }
    scratch.run(&score("svm", "svm").replace("--split test", "--split train"));
    scratch.refuses(summarize, &["does not hold the test rows' scores"]);
}
