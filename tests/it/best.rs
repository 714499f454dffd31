//! Recipes that name other recipes.

use serde_json::json;

use crate::scratch::{SVM, Scratch, best, encoder, rnn, root, sample};

#[test]
fn a_saved_stack_needs_no_encoder_folder_and_scores_as_it_did_in_evaluate() {
    let scratch = Scratch::new();
    let fixture = root().join("crates/members/encoder/tests/fixtures/bert");
    scratch.run(&format!("cp -r '{}' bert", fixture.display()));
    let recipe =
        best().replace(&fixture.with_file_name("xlm-roberta").display().to_string(), "bert");
    scratch.write_posts("test.jsonl", &sample(240)[200..]);
    scratch.run(&format!("bronca train posts.jsonl {recipe} --force --out model"));
    scratch.run(&format!("bronca evaluate posts.jsonl {recipe} --test test.jsonl --out out"));
    scratch.run("rm -r bert");

    let predictions = scratch.artifact("out/predictions.parquet");
    let evaluated = predictions.decode(|table| table.column::<f64>("probability")).unwrap();
    let scored = scratch.scores("model", "test.jsonl");
    assert_eq!(Vec::from_iter(scored.iter().map(|row| row["probability"].clone())), evaluated);
}

#[test]
fn members_must_be_cross_validated_on_one_corpus() {
    let scratch = Scratch::with_model(SVM);
    scratch.write("two.toml", "[stack]\nmembers = ['ngram-svm', 'other']\n");
    scratch.write_posts("other.jsonl", &sample(150));
    scratch.run(&format!("bronca train posts.jsonl {} --force --out rnn", rnn()));
    scratch.run(&format!("bronca train other.jsonl {} --force --out stranger", encoder()));
    let stack = |models| format!("stack {models} --recipe two.toml --out stacked");
    scratch.refuses(&stack("model"), &["one model for each"]);
    scratch.refuses(&stack("model rnn"), &["member 2", "calibration_folds"]);
    scratch.refuses(&stack("model stranger"), &["stranger", "corpus"]);
    let one_share = format!("{} --set 'stack.shares=[1]'", stack("model model"));
    scratch.refuses(&one_share, &["stack.shares", "2 members"]);
}

#[test]
fn a_member_is_found_beside_its_stack_and_cannot_be_that_stack() {
    let scratch = Scratch::new();
    scratch.write("recipes/mine.toml", "[stack]\nmembers = ['ngram-svm', 'words.toml']\n");
    scratch.write("recipes/words.toml", "[train-svm]\n");
    let train = "bronca train posts.jsonl --recipe recipes/mine.toml --out model";
    scratch.run(train);
    assert!(scratch.path("model/member-2.svm.parquet").exists());
    scratch.write("recipes/words.toml", "[stack]\nmembers = ['mine.toml']\n");
    scratch.refuses(train, &["part of itself"]);
}

#[test]
fn a_student_learns_a_word_that_only_its_teacher_scored() {
    let scratch = Scratch::new();
    scratch.run("ingest posts.jsonl --out corpus.parquet");
    let lesson = |(row, (text, _)): (usize, &(String, bool))| {
        let (word, probability) = [("zoquetazo", 0.95), ("lindurita", 0.05)][row % 2];
        format!("{}\n", json!({"text": format!("{word} {text}"), "probability": probability}))
    };
    let lessons: String = sample(400)[200..].iter().enumerate().map(lesson).collect();
    scratch.write("taught.jsonl", lessons);
    scratch.run("distill corpus.parquet --scores taught.jsonl --recipe distilled --out model");
    let scores = scratch.probabilities("model", &["hola zoquetazo", "hola", "hola lindurita"]);
    assert!(scores[0] > scores[1] && scores[1] > scores[2], "{scores:?}");

    let distill = "distill corpus.parquet --recipe distilled --out model --scores";
    scratch.refuses(&format!("{distill} posts.jsonl"), &["posts.jsonl", "probabilities"]);
    scratch.refuses("bronca train posts.jsonl --recipe distilled --out model", &["--unlabelled"]);
}
