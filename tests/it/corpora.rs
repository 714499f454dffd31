//! Several files, classes, a table's own split and groups, and ids that never repeat.

use bronca_artifact::{Roles, Split};
use serde_json::{Value, json};

use crate::scratch::{SVM, Scratch, sample};

/// Writes the files, and ingests them with these arguments.
fn ingested(files: &[(&str, &str)], arguments: &str) -> (Scratch, Roles) {
    let scratch = Scratch::new();
    files.iter().for_each(|(name, content)| scratch.write(name, content));
    let roles = roles_from(&scratch, arguments);
    (scratch, roles)
}

fn roles_from(scratch: &Scratch, arguments: &str) -> Roles {
    scratch.run(&format!("ingest {arguments} --out corpus.parquet"));
    Roles::read(&scratch.artifact("corpus.parquet")).unwrap()
}

fn degrees(roles: &Roles) -> Vec<Option<f32>> {
    (0..roles.labels.len()).flat_map(|row| roles.labels.row(row).to_vec()).collect()
}

fn ids(scratch: &Scratch) -> Vec<String> {
    scratch.artifact("corpus.parquet").column("id").unwrap()
}

#[test]
fn each_file_gives_the_labels_that_it_has() {
    let files = [("a.csv", "dicho,HS,TR\nuno,1,0\n"), ("b.jsonl", r#"{"texto":"dos","TR":1}"#)];
    let (scratch, roles) =
        ingested(&files, "a.csv b.jsonl --text-column dicho --label-column HS,TR");
    assert_eq!(degrees(&roles), [Some(1.0), Some(0.0), None, Some(1.0)]);
    let corpus = scratch.artifact("corpus.parquet");
    assert_eq!(corpus.origin().task.heads(), ["HS", "TR"]);
    let second = &corpus.header::<Value>().unwrap()["inputs"][1];
    assert_eq!((&second["name"], &second["labels"]), (&json!("b.jsonl"), &json!(["TR"])));
    scratch.refuses("ingest a.csv b.jsonl --label-column HS,AG --out c.parquet", &["\"AG\""]);

    scratch.run("mv corpus.parquet first.parquet");
    assert_eq!(roles_from(&scratch, "first.parquet").labels, roles.labels);
}

#[test]
fn positive_values_need_to_occur_in_one_file_only() {
    let files = [
        ("a.csv", "text,label\nuno,OFP\ndos,NO\n"),
        ("b.csv", "text,label\ntres,1\ncuatro,0\n"),
        ("c.csv", "dicho,juicio\ncinco,OFF\nseis,NOT\n"),
    ];
    let expected = [1.0, 0.0, 1.0, 0.0].map(Some);
    let (scratch, roles) = ingested(&files, "a.csv b.csv --positive OFP");
    assert_eq!(degrees(&roles), expected);
    scratch.refuses("ingest a.csv b.csv --positive OFP,OGF --out c.parquet", &["\"OGF\""]);

    let tested =
        "a.csv --positive OFP --test c.csv --test-text-column dicho --test-label-column juicio";
    scratch.refuses(&format!("ingest {tested} --out c.parquet"), &["c.csv", "--test-positive"]);
    assert_eq!(degrees(&roles_from(&scratch, &format!("{tested} --test-positive OFF"))), expected);
}

#[test]
fn classes_are_sorted_and_spelt_as_most_rows_spell_them() {
    let files = [
        ("a.csv", "text,clase\nuno,Odio\ndos, odio. \ntres,2.0\ncuatro,\n"),
        ("b.csv", "text,label\ncinco,2\nseis,Odio\nsiete,Burla\nocho,2\n"),
        ("posts.txt", "uno\ndos\n"),
        ("labels.txt", "b\na\n"),
    ];
    let (scratch, roles) = ingested(&files, "a.csv b.csv --classes");
    assert_eq!(roles.labels.task().heads(), ["2", "Burla", "Odio"]);
    let classes = Vec::from_iter((0..8).map(|row| roles.labels.class(row)));
    assert_eq!(classes, [Some(2), Some(2), Some(0), None, Some(0), Some(2), Some(1), Some(0)]);
    assert_eq!(scratch.artifact("corpus.parquet").origin().unlabelled, 1);
    assert_eq!(
        roles_from(&scratch, "posts.txt --labels labels.txt --classes").labels.class(0),
        Some(1)
    );
    scratch.refuses("ingest a.csv --test b.csv --classes --out c.parquet", &["\"Burla\""]);
    scratch.refuses("ingest b.csv --out c.parquet", &["--classes"]);
    scratch.write("slip.csv", format!("text,label\n{}tres,2\n", "uno,0\ndos,1\n".repeat(20)));
    scratch.refuses("ingest slip.csv --classes --out c.parquet", &["\"2\" has 1 row", "slip"]);
}

#[test]
fn a_tables_own_split_is_kept() {
    use Split::{Excluded, Test, Train};
    let table = "text,label,Split\nuno,1,train\ndos,0,Prueba\nRT @ana: dos,0,train\n\
                 tres,1,val\ncuatro,0,excluded\ncinco,1,\n";
    let (scratch, roles) = ingested(&[("a.csv", table)], "a.csv --or-hold-out 0.2");
    assert_eq!(roles.splits, [Train, Test, Excluded, Excluded, Excluded, Train]);
    assert_eq!(roles_from(&scratch, "a.csv --train-on dev").splits[3], Train);
    assert_eq!(roles_from(&scratch, "a.csv --train-on all").splits, [Train; 6]);
    scratch.write("t.csv", "text,label\nseis,1\n");
    let replaced = [Train, Excluded, Excluded, Excluded, Excluded, Train, Test];
    assert_eq!(roles_from(&scratch, "a.csv --test t.csv").splits, replaced);
    scratch.refuses("ingest a.csv --hold-out 0.2 --out c.parquet", &["test rows of its own"]);

    scratch.write("a.csv", "text,label,split\nuno,1,train\ndos,0,dev\n");
    assert_eq!(roles_from(&scratch, "a.csv").splits, [Train, Test]);
    scratch.write("a.csv", "text,label,split\nuno,1,50/50\ndos,0,70/30\n");
    assert_eq!(roles_from(&scratch, "a.csv").splits, [Train; 2]);
    scratch.write("a.csv", "text,label,split\nuno,1,train\ndos,0,tset\n");
    scratch.refuses("ingest a.csv --out c.parquet", &["\"tset\"", "id 2"]);
}

#[test]
fn groups_join_duplicates_across_files_and_a_corpus_keeps_them() {
    let files = [
        ("a.csv", "text,autor\nuno,ana\ndos,\ntres,\ncuatro,eva\n"),
        ("b.csv", "text,autor\ncinco,ana\ncuatro,luz\nseis,luz\n"),
    ];
    let (scratch, roles) = ingested(&files, "a.csv b.csv --group-column autor");
    assert_eq!(roles.groups, [0, 1, 2, 3, 0, 3, 3]);
    scratch.run("mv corpus.parquet first.parquet");
    assert_eq!(roles_from(&scratch, "first.parquet").groups, roles.groups);
    scratch.refuses("ingest a.csv --group-column hilo --out c.parquet", &["\"hilo\"", "autor"]);
}

#[test]
fn ids_never_repeat_and_given_ones_stay_where_they_can() {
    let files = [
        ("plain.csv", "text,label\nuno,1\ndos,0\n"),
        ("a.csv", "id,text,label\n2,tres,1\n1234567890123456789,cuatro,0\n7,cinco,0\n7#5,seis,1\n"),
        ("t.csv", "id,text,label\n7,siete,1\n"),
    ];
    let (scratch, _) = ingested(&files, "plain.csv a.csv --test t.csv");
    assert_eq!(ids(&scratch), ["1", "2#2", "2", "1234567890123456789", "7##5", "7#5", "7"]);
    roles_from(&scratch, "plain.csv --test plain.csv");
    assert_eq!(ids(&scratch), ["1", "2", "test-1", "test-2"]);
}

#[test]
fn an_input_is_protected_under_every_name() {
    let scratch = Scratch::new();
    scratch.write("labels.txt", "1\n".repeat(200));
    scratch.run("ln posts.jsonl twin.jsonl");
    let before = scratch.read("posts.jsonl");
    for line in [
        "ingest - --out posts.jsonl < posts.jsonl",
        "ingest twin.jsonl --out posts.jsonl",
        "ingest posts.jsonl --labels - --out labels.txt < labels.txt",
        "score model - --out posts.jsonl < posts.jsonl",
        "score model posts.jsonl >> posts.jsonl",
    ] {
        scratch.refuses(line, &["would destroy the input"]);
    }
    let skipping =
        "ingest - --skip-bad-rows --skipped-file twin.jsonl --out c.parquet < posts.jsonl";
    scratch.refuses(skipping, &["that is an input"]);
    assert_eq!(scratch.read("posts.jsonl"), before);
}

#[test]
fn training_never_sees_a_test_row() {
    let scratch = Scratch::new();
    let posts = sample(260);
    let line = |(at, (text, label)): (usize, &(String, bool))| {
        let split = if at < 200 { "train" } else { "test" };
        format!("{}\n", json!({"text": text, "label": label, "split": split}))
    };
    scratch.write("marked.jsonl", posts.iter().enumerate().map(line).collect::<String>());
    scratch.run("ingest marked.jsonl --out corpus.parquet");
    for input in ["posts.jsonl", "marked.jsonl", "corpus.parquet"] {
        scratch.run(&format!("bronca train {input} {SVM} --force --out {input}.model"));
        scratch.assert_same_model("posts.jsonl.model", &format!("{input}.model"));
    }
}

#[test]
fn score_reports_and_explains_each_label() {
    let scratch = Scratch::new();
    let line = |(text, label): (String, bool)| {
        format!("{}\n", json!({"text": text, "A": label, "B": !label}))
    };
    scratch.write("two.jsonl", sample(200).into_iter().map(line).collect::<String>());
    scratch.run(&format!("bronca train two.jsonl --label-column A,B {SVM} --force --out model"));

    // Everything is flagged, and each label holds of one post in two: F1 is 2/3.
    scratch.write("new.csv", "text,A,label_B\nvete,1,0\nhola,0,1\n");
    let metrics = scratch.run("score model new.csv --threshold 0 --explain --out scores.csv");
    let each = "precision 0.5000  recall 1.0000  F1 0.6667  (2 labelled posts)";
    assert_eq!(metrics, format!("A  {each}\nB  {each}\nmacro F1 0.6667\n"));
    let columns =
        "id,text,probability_A,A,probability_B,B,explanation_A,explanation_B,input_A,label_B\n";
    assert!(scratch.text("scores.csv").contains(columns));
}
