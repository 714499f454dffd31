//! `bronca evaluate` tests every system on the same rows, and its files agree with each other.

use crate::scratch::{SHORT_SEARCH, SVM, Scratch, TINY_RNN, sample};

#[test]
fn results_follow_from_the_out_of_fold_predictions() {
    let scratch = Scratch::new();
    let mut posts = sample(200);
    posts.push((format!("RT @ana: {}", posts[0].0), posts[0].1));
    scratch.write_posts("posts.jsonl", &posts);
    let table = scratch.run(&format!(
        "bronca evaluate posts.jsonl {SVM} --recipe unam-2019 --recipe galileo-2020-gru \
         {TINY_RNN} {SHORT_SEARCH} --folds 3 --out out"
    ));
    let mut files = Vec::from_iter(scratch.listing("out").into_keys());
    files.retain(|name| !name.starts_with("figures"));
    let tables = ["doubted-labels.parquet", "predictions.parquet"];
    assert_eq!(files, [&tables[..], &["report.html", "results.parquet", "results.tex"]].concat());

    let read = |name| scratch.artifact(name).decode(|table| Ok(table.clone())).unwrap();
    let (results, predictions) = (read("out/results.parquet"), read("out/predictions.parquet"));
    let owners = predictions.column::<String>("system").unwrap();
    let flags = predictions.column::<bool>("aggressive").unwrap();
    let folds = predictions.column::<u32>("fold").unwrap();
    assert_eq!(folds, folds[..posts.len()].repeat(3));
    assert_eq!(folds[0], folds[200]);

    let systems = results.column::<String>("system").unwrap();
    assert_eq!(systems.len(), 3);
    for (system, f1) in systems.iter().zip(results.column::<f64>("f1").unwrap()) {
        let own = flags.iter().zip(&owners).filter(|(_, owner)| *owner == system);
        let pairs: Vec<_> = own.zip(&posts).map(|((&flag, _), post)| (flag, post.1)).collect();
        let hits = pairs.iter().filter(|&&(flag, label)| flag && label).count() as f64;
        let mistakes = pairs.iter().filter(|&&(flag, label)| flag != label).count() as f64;
        assert!((f1 - 2.0 * hits / (2.0 * hits + mistakes)).abs() < 1e-9, "{system}");
        assert!(table.contains(system));
    }
}

#[test]
fn a_test_file_gets_the_scores_of_a_model_trained_on_the_corpus() {
    let scratch = Scratch::with_model("");
    scratch.write_posts("test.jsonl", &sample(300)[200..]);
    scratch.run("bronca evaluate posts.jsonl --test test.jsonl --out out");
    let predictions = scratch.artifact("out/predictions.parquet");
    let evaluated = predictions.decode(|table| table.column::<f64>("probability")).unwrap();
    let scored = scratch.scores("model", "test.jsonl");
    assert_eq!(Vec::from_iter(scored.iter().map(|row| row["probability"].clone())), evaluated);
}

#[test]
fn the_samples_scores_come_with_their_warning() {
    let scratch = Scratch::new();
    let table = scratch.run("bronca evaluate --sample --folds 2 --out out");
    for shown in [table, scratch.text("out/report.html")] {
        assert!(shown.contains("only that the pipeline works"));
    }
}
