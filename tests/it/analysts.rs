//! From a file of posts to a report, through `score` and `pick`, in every format and for any task.

use serde_json::{Value, json};

use crate::scratch::{SVM, Scratch, sample};

const POSTS: usize = 200;

/// Holds `feed.jsonl`: the sample's posts, by four authors over ten days, with two labels and a class.
fn scratch() -> Scratch {
    let line = |(row, (text, label)): (usize, &(String, bool))| {
        let class = if *label { ["burla", "insulto"][row % 2] } else { "ninguna" };
        let post = json!({
            "id": 1_790_000_000_000_000_001 + row as u64,
            "texto": text,
            "screen_name": format!("cuenta_{}", row % 4),
            "fecha": format!("{}/05/2024 10:30", 13 + row % 10),
            "odio": u8::from(*label),
            "largo": u8::from(text.len() > 60),
            "tipo": class,
        });
        format!("{post}\n")
    };
    let scratch = Scratch::new();
    scratch.write("feed.jsonl", String::from_iter(sample(POSTS).iter().enumerate().map(line)));
    scratch
}

fn column<T: bronca_table::Cell>(scratch: &Scratch, table: &str, name: &str) -> Vec<T> {
    scratch.artifact(&format!("out/{table}.parquet")).decode(|table| table.column(name)).unwrap()
}

fn rows(scratch: &Scratch, file: &str) -> Vec<Value> {
    scratch.text(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_format_of_scores_gives_the_same_report_and_takes_the_same_sample() {
    let scratch = scratch();
    let report = |format: &str| {
        scratch.run(&format!("bronca score feed.jsonl --out scores.{format}"));
        scratch.run(&format!("bronca pick scores.{format} --rows 20 --out {format}.csv"));
        scratch.run(&format!("bronca report scores.{format} --title Feed --out out"));
        (scratch.listing("out"), scratch.text(&format!("{format}.csv")))
    };
    let first = report("parquet");
    assert_eq!(column::<i64>(&scratch, "authors", "posts"), [50; 4]);
    assert_eq!(column::<i64>(&scratch, "timeline", "posts"), [20; 10]);
    for format in ["csv", "tsv", "jsonl", "xlsx"] {
        assert_eq!(report(format), first, "{format}");
    }
    scratch.refuses("bronca report feed.jsonl --out out", &["bronca score"]);
    scratch.refuses("bronca pick scores.csv --rows 5 --out scores.csv", &["destroy"]);
}

#[test]
fn a_sheet_of_the_whole_file_gives_the_true_shares_for_labels_and_for_classes() {
    let scratch = scratch();
    let feed = rows(&scratch, "feed.jsonl");
    let share = |key: &str, value: &Value| {
        feed.iter().filter(|post| post[key] == *value).count() as f64 / POSTS as f64
    };
    for (flags, filled) in [
        ("odio,largo", &[("label_odio", "odio"), ("label_largo", "largo")][..]),
        ("tipo --classes", &[("label", "tipo")]),
    ] {
        scratch.run(&format!(
            "bronca train feed.jsonl {SVM} --label-column {flags} --force --out model"
        ));
        scratch.run("bronca score model feed.jsonl --out scores.csv");
        scratch.run(&format!("bronca pick scores.csv --rows {POSTS} --out sheet.jsonl"));
        let label = |mut row: Value| {
            let id: u64 = row["id"].as_str().unwrap().parse().unwrap();
            let post = feed.iter().find(|post| post["id"] == id).unwrap();
            filled.iter().for_each(|&(column, key)| row[column] = post[key].clone());
            format!("{row}\n")
        };
        scratch.write(
            "checked.jsonl",
            String::from_iter(rows(&scratch, "sheet.jsonl").into_iter().map(label)),
        );
        scratch.run("bronca report scores.csv --checked checked.jsonl --out out");

        let truth = |name: &String| match filled.len() {
            1 => share("tipo", &json!(name)),
            _ => share(name, &json!(1)),
        };
        let truths = Vec::from_iter(column::<String>(&scratch, "share", "label").iter().map(truth));
        assert!(truths.len() > 1);
        for bound in ["estimate", "low", "high"] {
            assert_eq!(column::<f64>(&scratch, "share", bound), truths, "{flags}");
        }
    }
}
