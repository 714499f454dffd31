//! Seeds, grids, learning curves, others' predictions and trained models in `bronca evaluate`.

use bronca_table::{Cell, Table};
use serde_json::json;

use crate::scratch::{SVM, Scratch, TINY_RNN, sample};

fn column<T: Cell>(scratch: &Scratch, file: &str, name: &str) -> Vec<T> {
    let table: Table = scratch.artifact(file).decode(|table| Ok(table.clone())).unwrap();
    table.column(name).unwrap()
}

/// The value in the row of results.parquet for one system.
fn result(scratch: &Scratch, out: &str, system: &str, name: &str) -> Option<f64> {
    let file = format!("{out}/results.parquet");
    let place = column::<String>(scratch, &file, "system").iter().position(|it| it == system);
    column(scratch, &file, name)[place.unwrap()]
}

fn assert_near(found: Option<f64>, expected: f64) {
    assert!((found.unwrap() - expected).abs() < 1e-9, "{found:?} against {expected}");
}

/// 200 posts with ids and a column `topic`, and their labels.
fn with_ids(scratch: &Scratch) -> Vec<bool> {
    let posts = sample(200);
    let line = |(row, (text, label)): (usize, &(String, bool))| {
        let topic = ["a & b", "50%", "50%", "50%"][row % 4];
        format!("{}\n", json!({"id": 1000 + row, "text": text, "label": label, "topic": topic}))
    };
    scratch.write("ids.jsonl", String::from_iter(posts.iter().enumerate().map(line)));
    posts.into_iter().map(|post| post.1).collect()
}

#[test]
fn several_seeds_give_the_mean_and_deviation_of_their_own_runs() {
    let scratch = Scratch::new();
    for split in ["--folds 2", "--hold-out 0.3"] {
        let f1 = |seeds: &str, name| {
            scratch.run(&format!("bronca evaluate posts.jsonl {SVM} {split} {seeds} --out out"));
            result(&scratch, "out", "ngram-svm", name)
        };
        let [one, other] = ["--seed 3", "--seed 4"].map(|seed| f1(seed, "f1").unwrap());
        assert_ne!(one, other);
        assert_near(f1("--seed 3 --seed 4", "f1"), one.midpoint(other));
        assert_near(
            result(&scratch, "out", "ngram-svm", "f1_sd"),
            (one - other).abs() / 2f64.sqrt(),
        );
    }
    scratch.refuses("bronca evaluate posts.jsonl --seed 1 --seed 1 --out out", &["twice"]);
}

#[test]
fn each_point_of_a_grid_scores_as_its_own_run_and_other_recipes_are_trained_once() {
    let scratch = Scratch::new();
    let evaluate = format!(
        "bronca evaluate posts.jsonl {SVM} --recipe galileo-2020-cnn {TINY_RNN} --hold-out 0.3"
    );
    let grid = r#"--grid train-svm.c=0.01,1 --grid 'featurize.families=["words:1","words:2"],["characters:3"]'"#;
    let printed = scratch.run(&format!("{evaluate} {grid} --out grid"));
    assert!(printed.contains("Ablation"), "{printed}");
    assert_eq!(column::<String>(&scratch, "grid/results.parquet", "system").len(), 5);

    scratch.run(&format!(
        r#"{evaluate} --set train-svm.c=1 --set 'featurize.families=["characters:3"]' --out one"#
    ));
    for (in_grid, alone) in [
        ("ngram-svm train-svm.c=1 featurize.families=[characters:3]", "ngram-svm"),
        ("galileo-2020-cnn", "galileo-2020-cnn"),
    ] {
        assert_eq!(result(&scratch, "grid", in_grid, "auc"), result(&scratch, "one", alone, "auc"));
    }
    assert!(scratch.listing("grid").keys().all(|name| !name.starts_with('.')));
    scratch.refuses("bronca evaluate posts.jsonl --grid train-svm.see=1,2 --out no", &["see"]);
    scratch
        .refuses("bronca evaluate posts.jsonl --grid train-rnn.units=1,2 --out no", &["train-rnn"]);
}

#[test]
fn a_learning_curve_doubles_its_posts_and_ends_at_the_result() {
    let scratch = Scratch::new();
    scratch.write_posts("posts.jsonl", &sample(800));
    scratch.run(&format!(
        "bronca evaluate posts.jsonl {SVM} --hold-out 0.2 --learning-curve --out out"
    ));
    let posts = column::<i64>(&scratch, "out/learning-curve.parquet", "training_posts");
    assert!(
        posts.iter().zip([40, 80, 160, 320, 640]).all(|(found, it)| (found - it).abs() <= 3),
        "{posts:?}"
    );
    let auc = column::<f64>(&scratch, "out/learning-curve.parquet", "auc");
    assert!(auc[0] < auc[4], "{auc:?}");
    assert_near(result(&scratch, "out", "ngram-svm", "auc"), auc[4]);
    assert!(scratch.text("out/figures/learning-curve.svg").contains("ngram-svm"));
}

#[test]
fn others_predictions_are_matched_by_id_and_compared_with_the_baseline() {
    let scratch = Scratch::new();
    let labels = with_ids(&scratch);
    let table = |header: &str, cell: &dyn Fn(usize, bool) -> String| {
        let rows = labels
            .iter()
            .enumerate()
            .rev()
            .map(|(row, &it)| format!("{},{}\n", 1000 + row, cell(row, it)));
        format!("{header}\n{}", String::from_iter(rows))
    };
    scratch.write(
        "sure.csv",
        table("id,probability", &|_, label| if label { "0.5" } else { "0.49" }.into()),
    );
    scratch.write(
        "slips.csv",
        table("id,label", &|row, label| u8::from(label != (row < 20)).to_string()),
    );
    let evaluate =
        format!("bronca evaluate ids.jsonl {SVM} --folds 2 --out out --predictions sure=sure.csv");
    scratch.run(&format!(
        "{evaluate} --predictions slips=slips.csv --baseline slips --metric accuracy"
    ));

    let of = |system, name| result(&scratch, "out", system, name);
    assert_near(of("sure", "auc"), 1.0);
    assert_near(of("slips", "accuracy"), 0.9);
    assert_near(of("sure", "accuracy_difference"), 0.1);
    assert_eq!([of("slips", "auc"), of("slips", "p_value")], [None, None]);
    // The smaller of two p-values is doubled.
    let least = |name| of("sure", name).unwrap().min(of("ngram-svm", name).unwrap());
    assert_near(Some(least("p_value_corrected")), 2.0 * least("p_value"));

    scratch.write("short.csv", "id,probability\n1000,0.3\n");
    scratch.refuses(
        &format!("{evaluate} --predictions a=short.csv"),
        &["short.csv", "lacks the id 1001"],
    );
    scratch.write("logits.csv", table("id,probability", &|_, _| "-2.5".into()));
    scratch.refuses(&format!("{evaluate} --predictions a=logits.csv"), &["no probability"]);
    scratch.refuses(&format!("{evaluate} --baseline beto"), &["beto", "ngram-svm, sure"]);
}

#[test]
fn a_trained_model_is_tested_on_each_corpus_and_never_on_its_own() {
    let scratch = Scratch::with_model(SVM);
    let posts = sample(400);
    scratch.write_posts("one.jsonl", &posts[200..320]);
    scratch.write_posts("other.jsonl", &posts[320..]);
    scratch.run("bronca evaluate one.jsonl other.jsonl --model ready --model model --out out");

    let by = |name| column::<String>(&scratch, "out/results-by.parquet", name);
    let accuracies = column::<f64>(&scratch, "out/results-by.parquet", "accuracy");
    assert_eq!(accuracies.len(), 4);
    for ((file, system), accuracy) in by("value").iter().zip(by("system")).zip(accuracies) {
        let own = if file == "one.jsonl" { &posts[200..320] } else { &posts[320..] };
        let scored = scratch.scores(&system, file);
        let right =
            scored.iter().zip(own).filter(|(row, post)| row["aggressive"] == post.1).count();
        assert_near(Some(accuracy), right as f64 / own.len() as f64);
    }
    scratch.refuses("bronca evaluate posts.jsonl --model model --out out", &["these very posts"]);
    scratch.refuses("bronca evaluate one.jsonl --model model --folds 3 --out out", &["no effect"]);
}

#[test]
fn results_are_split_by_a_column_whose_values_stay_text_in_latex() {
    let scratch = Scratch::new();
    with_ids(&scratch);
    let evaluate = format!("bronca evaluate ids.jsonl {SVM} --folds 2 --out out --by");
    scratch.run(&format!("{evaluate} Topic"));
    assert_eq!(column::<i64>(&scratch, "out/results-by.parquet", "rows"), [150, 50]);
    let accuracies = column::<f64>(&scratch, "out/results-by.parquet", "accuracy");
    assert_near(
        result(&scratch, "out", "ngram-svm", "accuracy"),
        0.75 * accuracies[0] + 0.25 * accuracies[1],
    );
    let latex = scratch.text("out/results.tex");
    assert!(
        latex.contains(r"a \& b & ngram-svm") && latex.contains(r"50\% & ngram-svm"),
        "{latex}"
    );
    scratch.refuses(&format!("{evaluate} country"), &["country", "topic"]);
}

#[test]
fn conflicting_duplicates_head_the_doubted_labels_with_the_wrong_one_first() {
    let scratch = Scratch::new();
    let mut posts = sample(400);
    let insult = "eres un pinche idiota de mierda, pendejo";
    posts.extend([(insult.to_owned(), true), (format!("RT @ana: {insult}"), false)]);
    scratch.write_posts("posts.jsonl", &posts);
    scratch.run("bronca evaluate posts.jsonl --folds 2 --out out");
    let file = "out/doubted-labels.parquet";
    let (ids, conflicts) = (
        column::<String>(&scratch, file, "id"),
        column::<Option<String>>(&scratch, file, "conflicts_with"),
    );
    assert_eq!(column::<String>(&scratch, file, "text")[..2], [posts[401].0.as_str(), insult]);
    assert_eq!(conflicts[..3], [Some(ids[1].clone()), Some(ids[0].clone()), None]);
}
